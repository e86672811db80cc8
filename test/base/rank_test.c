#include "base/rank.h"
#include "support/test.h"

/* Slurm is last. */
static const struct {
    const char *local, *world;
} launchers[] = {
    {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_RANK"},
    {"MPI_LOCALRANKID", "PMI_RANK"},
    {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_RANK"},
    {"MVP_COMM_WORLD_LOCAL_RANK", "MVP_COMM_WORLD_RANK"},
    {"PALS_LOCAL_RANKID", "PALS_RANKID"},
    {"PMI_LOCAL_RANK", "PMIX_RANK"},
    {"FLUX_TASK_LOCAL_ID", "FLUX_TASK_RANK"},
    {"SLURM_LOCALID", "SLURM_PROCID"},
};
enum { SLURM = 7 };

static void launch(int launcher, const char *local, const char *world)
{
    setenv(launchers[launcher].local, local, 1);
    setenv(launchers[launcher].world, world, 1);
}

static void assert_ranks(int local, int world)
{
    int rank = -1;
    assert_int_equal(ofz_local_rank(&rank), local >= 0);
    assert_int_equal(rank, local);
    rank = -1;
    assert_int_equal(ofz_world_rank(&rank), world >= 0);
    assert_int_equal(rank, world);
}

static void each_launcher_is_read(void **state)
{
    (void)state;
    for (int launcher = 0; launcher <= SLURM; launcher++) {
        clearenv();
        assert_ranks(-1, -1);
        launch(launcher, "3", "1027");
        assert_ranks(3, 1027);
    }
}

static void a_launcher_wins_over_slurm(void **state)
{
    (void)state;
    for (int launcher = 0; launcher < SLURM; launcher++) {
        clearenv();
        launch(SLURM, "0", "1");
        launch(launcher, "5", "17");
        assert_ranks(5, 17);
    }
}

static void what_is_no_rank_is_passed_over(void **state)
{
    (void)state;
    const char *const values[] = {"", "-1", "2x", " 2", "2147483648", "99999999999999999999", NULL};
    for (const char *const *value = values; *value; value++) {
        clearenv();
        launch(0, *value, *value);
        assert_ranks(-1, -1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_launcher_is_read),
        cmocka_unit_test(a_launcher_wins_over_slurm),
        cmocka_unit_test(what_is_no_rank_is_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
