#include "scene/inbox.h"

#include "internal/edit.h"

enum { SMALLEST_PARCEL = 1 << 11, PARCEL_STEP = 1 << 17, LARGEST_PARCEL = 1 << 21 };
_Static_assert(LARGEST_PARCEL <= WN_MOST_CLAIMS, "a parcel of moves is one dispatch");

static size_t offset_of(const wn_inbox *inbox, uint32_t capacity, int column)
{
    size_t row = 0;
    for (int i = 0; i < column; i++) {
        row += inbox->sizes[i];
    }
    return row * capacity;
}

wn_inbox wn_inbox_for(size_t target_size, bool with_remainders)
{
    return (wn_inbox){
        .sizes = {sizeof(WnTransform), with_remainders ? sizeof(wn_vec4) : 0, target_size}};
}

void wn_inbox_destroy(const wn_host *host, wn_inbox *inbox)
{
    wn_inbox_empty(inbox);
    wn_free(host, inbox->parcels);
}

wn_result wn_inbox_reserve(wn_context *context, wn_inbox *inbox, uint32_t more)
{
    while (inbox->capacity < inbox->count + more) {
        /* Doubling keeps the parcels few, and powers of two fit the blocks of earlier frames. Large
         * ones go by steps, as a driver pins every page, used or not. */
        const uint64_t wanted = WN_MAX(inbox->count + more - inbox->capacity, inbox->capacity);
        const uint32_t rows = (uint32_t)WN_MIN(WN_MAX(wanted, SMALLEST_PARCEL), LARGEST_PARCEL);
        wn_parcel parcel = {.capacity =
                                WN_MIN(1U << wn_bits_for(rows), wn_round_up(rows, PARCEL_STEP))};
        WN_TRY(WN_RESERVE(&context->host, inbox->parcels, inbox->parcel_capacity,
                          inbox->parcel_count + 1));
        WN_TRY(wn_upload_borrow(context, offset_of(inbox, parcel.capacity, WN_INBOX_COLUMNS),
                                &parcel.block));
        inbox->parcels[inbox->parcel_count++] = parcel;
        inbox->capacity += parcel.capacity;
    }
    return WN_OK;
}

wn_inbox_rows wn_inbox_take(wn_inbox *inbox, uint32_t wanted)
{
    wn_parcel *parcel = &inbox->parcels[inbox->open];
    wn_inbox_rows rows = {.count = WN_MIN(wanted, parcel->capacity - parcel->count)};
    char *column = parcel->block->allocation.mapped;
    for (int i = 0; i < WN_INBOX_COLUMNS; i++) {
        rows.columns[i] = column + parcel->count * inbox->sizes[i];
        column += parcel->capacity * inbox->sizes[i];
    }
    parcel->count += rows.count;
    inbox->count += rows.count;
    inbox->open += parcel->count == parcel->capacity;
    return rows;
}

void wn_inbox_truncate(wn_inbox *inbox, uint64_t count)
{
    inbox->count = count;
    inbox->open = 0;
    for (wn_parcel *p = inbox->parcels; p && p < inbox->parcels + inbox->parcel_count; p++) {
        p->count = (uint32_t)WN_MIN(count, p->capacity);
        count -= p->count;
        inbox->open += p->count == p->capacity;
    }
}

void wn_inbox_empty(wn_inbox *inbox)
{
    while (inbox->parcel_count > 0) {
        wn_upload_hand_back(inbox->parcels[--inbox->parcel_count].block);
    }
    inbox->open = 0;
    inbox->count = inbox->capacity = 0;
}

VkDeviceAddress wn_parcel_address(const wn_inbox *inbox, const wn_parcel *parcel, int column)
{
    return parcel->block->span.address + offset_of(inbox, parcel->capacity, column);
}
