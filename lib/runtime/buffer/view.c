#include "runtime/buffer/view.h"

#include "runtime/check.h"
#include <inttypes.h>
#include <stdio.h>

ofz_view_text ofz_view_format(const offze_buffer *buffer)
{
    const offze_buffer_info *info = &buffer->info;
    ofz_view_text out;
    int length = info->name ? snprintf(out.text, sizeof out.text, "buffer \"%.100s\"", info->name)
                            : snprintf(out.text, sizeof out.text, "buffer %" PRIu64, info->id);
    if (info->site.file)
        snprintf(out.text + length, sizeof out.text - (size_t)length, " (%s:%d)", info->site.file,
                 info->site.line);
    return out;
}

void ofz_view_retain(offze_buffer *buffer)
{
    buffer->holders++;
}

void ofz_view_release(offze_buffer *buffer)
{
    if (--buffer->holders != 0)
        return;
    for (size_t i = 0; i < ofz_stream_table_count(&buffer->leases); i++)
        for (ofz_lease *lease = ofz_stream_table_get(&buffer->leases, i), *next; lease;
             lease = next) {
            next = lease->displaced;
            ofz_stream_release(lease->stream);
            free(lease);
        }
    ofz_stream_table_clear(&buffer->leases);
    if (buffer->info.parent)
        ofz_view_release(buffer->info.parent);
    else
        ofz_storage_destroy(buffer->storage);
    free((char *)buffer->info.name);
    free((char *)buffer->info.type.name);
    ofz_check_free(buffer);
}

offze_status ofz_view_check_access(const offze_buffer *buffer, offze_access access)
{
    if ((access & OFFZE_WRITE) && buffer->info.type.is_const)
        return ofz_fail(OFFZE_ERROR_READ_ONLY, "%s holds %s, and cannot be written",
                        OFZ_BUFFER_TEXT(buffer), buffer->info.type.name);
    return OFFZE_OK;
}

offze_status ofz_view_check_alive(const offze_buffer *buffer)
{
    OFZ_ASSERT_HELD(&buffer->storage->lock);
    if (buffer->destroyed)
        return ofz_fail(OFFZE_ERROR_DESTROYED, "%s was destroyed", OFZ_BUFFER_TEXT(buffer));
    return OFFZE_OK;
}

static offze_status check_map(const offze_buffer *view, offze_access access)
{
    bool is_written = (view->mapped_for & OFFZE_WRITE) || view->starting_write_maps;
    if (view->maps && (is_written || (access & OFFZE_WRITE)))
        return ofz_fail(OFFZE_ERROR_MAPPED, "%s is mapped for %s: unmap it first",
                        OFZ_BUFFER_TEXT(view), is_written ? "writing" : "reading");
    return OFFZE_OK;
}

offze_status ofz_view_check_usable(const offze_buffer *buffer, offze_access access)
{
    const ofz_intervals *maps = &buffer->storage->maps;
    OFZ_TRY(ofz_view_check_alive(buffer));
    OFZ_TRY(check_map(buffer, access)); /* an empty one overlaps nothing */
    for (const offze_buffer *view = NULL;
         maps->root &&
         (view = ofz_intervals_find(maps, buffer->bytes.begin, buffer->bytes.end, view));)
        OFZ_TRY(check_map(view, access));
    return OFFZE_OK;
}
