/* CUDA's cooperative groups: a block, the tiles of a warp, and the threads that run together. */
#pragma once
#pragma clang system_header

/* Programs count on these coming with it. */
#include <cfloat>
#include <cstdint>

namespace cooperative_groups
{
#define OFFZE_DETAIL_QUERY(Result, name, ...)                                                      \
    __forceinline__ __device__ Result name() const                                                 \
    {                                                                                              \
        return __VA_ARGS__;                                                                        \
    }

/* Any group up to a block. It is the whole block if it has no lanes. */
class thread_group
{
  public:
    __device__ explicit thread_group(unsigned members) : lanes(members)
    {
    }

    OFFZE_DETAIL_QUERY(void, sync, lanes ? __syncwarp(lanes) : __syncthreads())
    OFFZE_DETAIL_QUERY(unsigned, size,
                       lanes ? (unsigned)__popc(lanes) : blockDim.x *blockDim.y *blockDim.z)
    OFFZE_DETAIL_QUERY(unsigned, num_threads, size())
    OFFZE_DETAIL_QUERY(unsigned, thread_rank,
                       lanes
                           ? (unsigned)__popc(lanes & ~(~0u << offze_detail::rank_in_block() % 32))
                           : offze_detail::rank_in_block())

    unsigned lanes;
};

class thread_block : public thread_group
{
  public:
    __device__ thread_block() : thread_group(0)
    {
    }

    OFFZE_DETAIL_QUERY(void, sync, __syncthreads())
    OFFZE_DETAIL_QUERY(unsigned, size, blockDim.x *blockDim.y *blockDim.z)
    OFFZE_DETAIL_QUERY(unsigned, num_threads, size())
    OFFZE_DETAIL_QUERY(unsigned, thread_rank, offze_detail::rank_in_block())
    OFFZE_DETAIL_QUERY(dim3, group_index, blockIdx)
    OFFZE_DETAIL_QUERY(dim3, thread_index, threadIdx)
    OFFZE_DETAIL_QUERY(dim3, group_dim, blockDim)
    OFFZE_DETAIL_QUERY(dim3, dim_threads, blockDim)
};

/* Some lanes of one warp. `Group` says which lane has a rank, and packs masks by rank. */
template <class Group> class lane_group : public thread_group
{
  public:
    using thread_group::thread_group;

    OFFZE_DETAIL_QUERY(void, sync, __syncwarp(lanes))

    template <class T> __device__ T shfl(T value, int rank) const
    {
        return offze_detail::from_lane(value, self().lane_of((unsigned)rank % self().size()));
    }

    template <class T> __device__ T shfl_up(T value, unsigned distance) const
    {
        const unsigned rank = self().thread_rank();
        return shfl(value, (int)(rank < distance ? rank : rank - distance));
    }

    template <class T> __device__ T shfl_down(T value, unsigned distance) const
    {
        const unsigned rank = self().thread_rank();
        return shfl(value, (int)(distance < self().size() - rank ? rank + distance : rank));
    }

    __device__ int any(int predicate) const
    {
        return __any_sync(lanes, predicate);
    }

    __device__ int all(int predicate) const
    {
        return __all_sync(lanes, predicate);
    }

    __device__ unsigned ballot(int predicate) const
    {
        return self().by_rank(__ballot_sync(lanes, predicate));
    }

    template <class T> __device__ unsigned match_any(T value) const
    {
        return self().by_rank(__match_any_sync(lanes, value));
    }

    template <class T> __device__ unsigned match_all(T value, int &are_equal) const
    {
        return self().by_rank(__match_all_sync(lanes, value, &are_equal));
    }

  private:
    OFFZE_DETAIL_QUERY(const Group &, self, static_cast<const Group &>(*this))
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public lane_group<thread_block_tile<Size, Parent>>
{
    static_assert(Size > 0 && Size <= 32 && 32 % Size == 0,
                  "offze's tiles have 1, 2, 4, 8, 16 or 32 threads");

  public:
    __device__ thread_block_tile(unsigned rank_in_parent, unsigned parent_size)
        : lane_group<thread_block_tile>(~0u >> (32 - Size) << first_lane()),
          place(rank_in_parent / Size), count((parent_size + Size - 1) / Size)
    {
    }

    template <class Other>
    __device__ thread_block_tile(const thread_block_tile<Size, Other> &other)
        : thread_block_tile(other.meta_group_rank() * Size, other.meta_group_size() * Size)
    {
    }

    static constexpr __device__ unsigned size()
    {
        return Size;
    }

    static constexpr __device__ unsigned num_threads()
    {
        return Size;
    }

    OFFZE_DETAIL_QUERY(unsigned, thread_rank, offze_detail::own_lane() % Size)
    OFFZE_DETAIL_QUERY(unsigned, meta_group_rank, place)
    OFFZE_DETAIL_QUERY(unsigned, meta_group_size, count)

    template <class T> __device__ T shfl_xor(T value, unsigned bits) const
    {
        return offze_detail::from_lane(value, offze_detail::lane_across(bits, Size));
    }

    __device__ unsigned lane_of(unsigned rank) const
    {
        return first_lane() + rank;
    }

    __device__ unsigned by_rank(unsigned mask) const
    {
        return mask >> first_lane();
    }

  private:
    OFFZE_DETAIL_DEVICE unsigned first_lane()
    {
        return offze_detail::own_lane() & 31 & -Size;
    }

    unsigned place, count;
};

class coalesced_group : public lane_group<coalesced_group>
{
  public:
    using lane_group::lane_group;

    OFFZE_DETAIL_QUERY(unsigned, meta_group_rank, 0)
    OFFZE_DETAIL_QUERY(unsigned, meta_group_size, 1)

    __device__ unsigned lane_of(unsigned rank) const
    {
        unsigned left = lanes;
        while (rank-- > 0)
            left &= left - 1;
        return (unsigned)__ffs((int)left) - 1;
    }

    __device__ unsigned by_rank(unsigned mask) const
    {
        unsigned packed = 0;
        for (unsigned left = lanes, rank = 0; left; left &= left - 1, rank++)
            packed |= (unsigned)!!(mask & left & -left) << rank;
        return packed;
    }
};

class grid_group
{
  public:
    OFFZE_DETAIL_ABSENT(
        "offze cannot wait for a whole grid: end the kernel there, and launch another")
    void sync() const;

    OFFZE_DETAIL_QUERY(unsigned long long, num_blocks, 1ull * gridDim.x * gridDim.y * gridDim.z)
    OFFZE_DETAIL_QUERY(unsigned long long, block_rank,
                       (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x)
    OFFZE_DETAIL_QUERY(unsigned long long, size, num_blocks() * thread_block().size())
    OFFZE_DETAIL_QUERY(unsigned long long, num_threads, size())
    OFFZE_DETAIL_QUERY(unsigned long long, thread_rank,
                       block_rank() * thread_block().size() + offze_detail::rank_in_block())
    OFFZE_DETAIL_QUERY(dim3, block_index, blockIdx)
    OFFZE_DETAIL_QUERY(dim3, dim_blocks, gridDim)
    OFFZE_DETAIL_QUERY(dim3, group_dim, gridDim)
};

OFFZE_DETAIL_DEVICE grid_group this_grid()
{
    return {};
}

OFFZE_DETAIL_DEVICE thread_block this_thread_block()
{
    return {};
}

OFFZE_DETAIL_DEVICE thread_block_tile<1> this_thread()
{
    return {0, 1};
}

OFFZE_DETAIL_DEVICE coalesced_group coalesced_threads()
{
    return coalesced_group(__activemask());
}

template <unsigned Size, class Parent>
OFFZE_DETAIL_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent &parent)
{
    return {parent.thread_rank(), parent.size()};
}

/* The parent is a block or a tile. */
OFFZE_DETAIL_DEVICE thread_group tiled_partition(const thread_group &, unsigned size)
{
    return thread_group(~0u >> (32 - size) << (offze_detail::own_lane() & -size));
}

template <class Group, class Label>
OFFZE_DETAIL_DEVICE coalesced_group labeled_partition(const lane_group<Group> &parent, Label label)
{
    return coalesced_group(__match_any_sync(parent.lanes, label));
}

template <class Group>
OFFZE_DETAIL_DEVICE coalesced_group binary_partition(const lane_group<Group> &parent, bool side)
{
    const unsigned yes = __ballot_sync(parent.lanes, side);
    return coalesced_group(side ? yes : parent.lanes & ~yes);
}

template <class Group> OFFZE_DETAIL_DEVICE void sync(const Group &group)
{
    group.sync();
}
} // namespace cooperative_groups
