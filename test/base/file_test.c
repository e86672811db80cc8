#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>

#include "base/file.h"
#include "support/host.h"

static void assert_holds(const char *path, const char *text)
{
    void *bytes;
    size_t size;
    assert_ok(ofz_file_read(path, strlen(text), &bytes, &size));
    assert_int_equal(size, strlen(text));
    assert_string_equal(bytes, text);
    free(bytes);
}

static mode_t mode_of(const char *path)
{
    struct stat info;
    assert_int_equal(lstat(path, &info), 0);
    return info.st_mode;
}

static void assert_no_temporary_is_left(void)
{
    DIR *folder = opendir(".");
    if (!folder)
        fail_now("cannot list the folder");
    for (const struct dirent *entry; (entry = readdir(folder));)
        assert_null(strstr(entry->d_name, ".tmp"));
    closedir(folder);
}

static void says_why_it_cannot_read(void **state)
{
    (void)state;
    void *bytes;
    size_t size;
    assert_int_equal(mkfifo("fifo", 0600), 0);
    write_whole_file("five", "12345", 5);
    assert_fails(ofz_file_read("absent", 9, &bytes, &size), OFFZE_ERROR_FILE, "absent", "No such");
    assert_fails(ofz_file_read(".", 9, &bytes, &size), OFFZE_ERROR_FILE, "a directory");
    assert_fails(ofz_file_read("fifo", 9, &bytes, &size), OFFZE_ERROR_FILE, "a pipe");
    assert_fails(ofz_file_read("/dev/zero", 9, &bytes, &size), OFFZE_ERROR_FILE, "a device");
    assert_fails(ofz_file_read("five", 4, &bytes, &size), OFFZE_ERROR_TOO_LARGE, "5 bytes", "of 4");
}

static void keeps_permissions_and_links(void **state)
{
    (void)state;
    umask(027);
    assert_ok(ofz_file_write("target", NULL, 0));
    assert_holds("target", "");
    assert_int_equal(mode_of("target") & ACCESSPERMS, 0640);
    assert_int_equal(chmod("target", 0604), 0);
    assert_int_equal(symlink("target", "link"), 0);
    assert_ok(ofz_file_write("link", "new", 3));
    assert_holds("target", "new");
    assert_int_equal(mode_of("target") & ACCESSPERMS, 0604);
    assert_true(S_ISLNK(mode_of("link")));
}

static void writes_to_an_open_descriptor(void **state)
{
    (void)state;
    int log = open("log", O_WRONLY | O_CREAT | O_APPEND, 0600);
    assert_int_equal(write(log, "a", 1), 1);
    assert_ok(ofz_file_write(text_of("/dev/fd/%d", log), "b", 1));
    assert_int_equal(write(log, "c", 1), 1);
    close(log);
    assert_holds("log", "abc");
}

static void a_failed_write_keeps_the_old_file(void **state)
{
    (void)state;
    write_whole_file("kept", "old", 3);
    ofz_output output;
    assert_ok(ofz_output_open("kept", &output));
    fputs("abandoned", output.stream);
    ofz_output_discard(&output);

    struct rlimit usual;
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, usual.rlim_max}), 0);
    offze_status status = ofz_file_write("kept", "too long", 8);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_fails(status, OFFZE_ERROR_FILE, "kept", "too large");
    assert_holds("kept", "old");
    assert_fails(ofz_file_write("absent/x", "x", 1), OFFZE_ERROR_FILE, "absent/x", "No such");
    assert_fails(ofz_file_write(".", "x", 1), OFFZE_ERROR_FILE, "Is a directory");
    assert_no_temporary_is_left();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(says_why_it_cannot_read),
        cmocka_unit_test(keeps_permissions_and_links),
        cmocka_unit_test(writes_to_an_open_descriptor),
        cmocka_unit_test(a_failed_write_keeps_the_old_file),
    };
    return chdir(scratch_folder()) || cmocka_run_group_tests(tests, NULL, NULL);
}
