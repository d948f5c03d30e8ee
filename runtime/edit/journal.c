// A new state is written where it harms nothing: before the old one if it fits, and else after the last
// record. Then the header's two slots are pointed at it, one after the other, so one of them is always whole.
// The file is never replaced, which keeps its lock, its links and its permissions.
#include "runtime/edit/journal.h"

#include "runtime/base/hash.h"

#include <string.h>

#define MAGIC "\x89VFS\r\n\x1a\n"

enum {
    MAGIC_BYTES = 8,
    FORMAT_VERSION = 1,
    FIRST_SLOT = 16,
    SLOT_BYTES = 32,
    HEADER_BYTES = FIRST_SLOT + 2 * SLOT_BYTES,
    CHECKSUM_BYTES = 8,
    READING_TRIES = 8
};

typedef struct {
    uint64_t generation, start, size;
    int index;
} Slot;

static void write_blank_header(uint8_t header[HEADER_BYTES]) {
    VfrWriter writer = {.bytes = {memset(header, 0, HEADER_BYTES), 0, HEADER_BYTES}};
    vfr_write_bytes(&writer, MAGIC, MAGIC_BYTES);
    vfr_write_fixed(&writer, FORMAT_VERSION, FIRST_SLOT - MAGIC_BYTES);
}

// Its generation is 0 unless it is whole.
static Slot read_slot(const uint8_t *bytes) {
    VfrReader reader = vfr_reader_of(bytes, SLOT_BYTES);
    Slot slot = {0};
    slot.generation = vfr_read_fixed(&reader, 8), slot.start = vfr_read_fixed(&reader, 8),
    slot.size = vfr_read_fixed(&reader, 8);
    return vfr_read_fixed(&reader, CHECKSUM_BYTES) == vfr_checksum(bytes, SLOT_BYTES - CHECKSUM_BYTES, 0)
               ? slot
               : (Slot){0};
}

static bool damaged(VfrError *error, const char *how) {
    return VFR_FAIL(error, VFR_ERROR_FORMAT, "it is damaged: %s", how);
}

static bool choose_slot(const uint8_t header[HEADER_BYTES], size_t size, Slot *slot, VfrError *error) {
    uint8_t blank[HEADER_BYTES];
    write_blank_header(blank);
    *slot = (Slot){0};
    if (memcmp(header, blank, VFR_MIN(size, MAGIC_BYTES)) != 0)
        return VFR_FAIL(error, VFR_ERROR_FORMAT, "it is not a save");
    if (memcmp(header, blank, VFR_MIN(size, FIRST_SLOT)) != 0)
        return VFR_FAIL(error, VFR_ERROR_FORMAT, "it is from a later version, or damaged");
    if (size < HEADER_BYTES) return !memcmp(header, blank, size) || damaged(error, "it is cut short");
    Slot first = read_slot(header + FIRST_SLOT), second = read_slot(header + FIRST_SLOT + SLOT_BYTES);
    second.index = 1;
    *slot = first.generation > second.generation ? first : second;
    // The second is blank until the first state is wholly there.
    return slot->generation || !memcmp(header + FIRST_SLOT + SLOT_BYTES, blank + FIRST_SLOT, SLOT_BYTES) ||
           damaged(error, "its header is wrong");
}

// No record of another state, or from another place in the file, has the checksum of one here.
static uint64_t checksum_at(const VfrJournal *journal, uint64_t offset, const uint8_t *record) {
    return vfr_checksum(record, 1u + record[0], vfr_hash_mix(journal->generation, offset));
}

// 0 unless a whole record starts there.
static size_t record_size(const VfrJournal *journal, const uint8_t *bytes, size_t size, size_t at) {
    size_t length = 1u + bytes[at];
    if (size - at < length + CHECKSUM_BYTES) return 0;
    VfrReader checksum = vfr_reader_of(bytes + at + length, CHECKSUM_BYTES);
    return vfr_read_fixed(&checksum, CHECKSUM_BYTES) == checksum_at(journal, journal->start + at, bytes + at)
               ? length + CHECKSUM_BYTES
               : 0;
}

// Only the last record can have been cut short, so a whole one after a bad one means damage.
static bool find_records(VfrJournal *journal, VfrContents *contents, size_t first, size_t size,
                         VfrError *error) {
    size_t end = first;
    for (size_t length; end < size && (length = record_size(journal, contents->bytes, size, end));)
        end += length;
    for (size_t at = end + 1; at < size; at++)
        if (record_size(journal, contents->bytes, size, at))
            return damaged(error, "an edit before the last is wrong");
    contents->state = vfr_reader_of(contents->bytes, first);
    contents->records = vfr_reader_of(contents->bytes + first, end - first);
    contents->dropped_bytes = size - end;
    journal->end = journal->start + end;
    return true;
}

static bool read_body(VfrJournal *journal, Slot slot, VfrContents *contents, const VfrAllocator *allocator,
                      VfrError *error) {
    uint64_t file_size;
    size_t size;
    *journal = (VfrJournal){journal->file, slot.generation, slot.start,
                            .older_slot = slot.generation && !slot.index, .has_leftovers = true};
    if (!slot.generation) return true;
    if (!vfr_file_size(journal->file, &file_size, error)) return false;
    if (slot.start < HEADER_BYTES || slot.start > file_size) return damaged(error, "it is cut short");
    if (file_size - slot.start > SIZE_MAX / 4 ||
        !(contents->bytes = vfr_allocate(allocator, (size_t)(file_size - slot.start), 1)))
        return VFR_FAIL_MEMORY(error);
    if (!vfr_file_read(journal->file, slot.start, contents->bytes, (size_t)(file_size - slot.start), &size,
                       error))
        return false;
    return slot.size > size ? damaged(error, "it is cut short")
                            : find_records(journal, contents, (size_t)slot.size, size, error);
}

// A reader takes no lock, so it starts again if a writer has moved the state meanwhile.
static bool read_contents(VfrJournal *journal, VfrContents *contents, const VfrAllocator *allocator,
                          VfrError *error) {
    uint8_t header[HEADER_BYTES] = {0}, again[HEADER_BYTES] = {0};
    for (int tries = 0; tries < READING_TRIES; tries++) {
        size_t size;
        Slot slot;
        vfr_free(allocator, contents->bytes);
        *contents = (VfrContents){0};
        if (!vfr_file_read(journal->file, 0, header, sizeof header, &size, error)) return false;
        bool done =
            choose_slot(header, size, &slot, error) && read_body(journal, slot, contents, allocator, error);
        if (!vfr_file_read(journal->file, 0, again, sizeof again, &size, error)) return false;
        if (!memcmp(header, again, sizeof header)) return done;
    }
    return VFR_FAIL(error, VFR_ERROR_SYSTEM, "a writer keeps changing it");
}

bool vfr_journal_open(VfrJournal *journal, const char *path, bool writes, VfrContents *contents,
                      const VfrAllocator *allocator, VfrError *error) {
    *contents = (VfrContents){0};
    if (!vfr_file_open(&journal->file, path, writes, allocator, error)) return false;
    if (read_contents(journal, contents, allocator, error)) return true;
    vfr_free(allocator, contents->bytes);
    vfr_file_close(journal->file);
    return false;
}

void vfr_journal_close(VfrJournal *journal) {
    vfr_file_close(journal->file);
}

bool vfr_next_record(VfrContents *contents, VfrReader *record) {
    if (contents->records.at == contents->records.end) return false;
    size_t length = (size_t)vfr_read_fixed(&contents->records, 1);
    *record = vfr_reader_of(vfr_read_bytes(&contents->records, length + CHECKSUM_BYTES), length);
    return true;
}

static bool drop_leftovers(VfrJournal *journal, VfrError *error) {
    if (journal->has_leftovers && !vfr_file_truncate(journal->file, journal->end, error)) return false;
    journal->has_leftovers = false;
    return true;
}

// What a failed write left must go, or an edit that was refused could come back.
static bool write_at(VfrJournal *journal, uint64_t offset, const void *bytes, size_t size, VfrError *error) {
    if (vfr_file_write(journal->file, offset, bytes, size, error)) return true;
    journal->has_leftovers = true;
    drop_leftovers(journal, NULL);
    return false;
}

bool vfr_journal_append(VfrJournal *journal, const void *bytes, size_t size, VfrError *error) {
    uint8_t record[1 + VFR_MOST_RECORD_BYTES + CHECKSUM_BYTES] = {0};
    VfrWriter writer = {.bytes = {record, 0, sizeof record}};
    vfr_write_fixed(&writer, size, 1);
    vfr_write_bytes(&writer, bytes, size);
    vfr_write_fixed(&writer, checksum_at(journal, journal->end, record), CHECKSUM_BYTES);
    if (!drop_leftovers(journal, error) ||
        !write_at(journal, journal->end, record, writer.bytes.count, error))
        return false;
    journal->end += writer.bytes.count;
    return true;
}

bool vfr_journal_restart(VfrJournal *journal, const void *state, size_t size, VfrError *error) {
    if (!drop_leftovers(journal, error)) return false;
    uint8_t header[HEADER_BYTES];
    write_blank_header(header);
    if (!journal->generation && !write_at(journal, 0, header, sizeof header, error)) return false;
    uint64_t start =
        !journal->generation || HEADER_BYTES + (uint64_t)size <= journal->start ? HEADER_BYTES : journal->end;
    if (!write_at(journal, start, state, size, error)) return false;
    VfrWriter slot = {.bytes = {header, 0, SLOT_BYTES}};
    vfr_write_fixed(&slot, journal->generation + 1, 8), vfr_write_fixed(&slot, start, 8),
        vfr_write_fixed(&slot, size, 8);
    vfr_write_fixed(&slot, vfr_checksum(header, slot.bytes.count, 0), CHECKSUM_BYTES);
    journal->generation++;
    for (int i = 0; i < 2; i++, journal->older_slot ^= 1) {
        if (vfr_file_write(journal->file, FIRST_SLOT + journal->older_slot * SLOT_BYTES, header, SLOT_BYTES,
                           error))
            continue;
        // The next state must spare both.
        journal->start = HEADER_BYTES, journal->end = VFR_MAX(journal->end, start + size),
        journal->is_broken = true;
        return false;
    }
    *journal = (VfrJournal){journal->file, journal->generation, start, start + size, .has_leftovers = true};
    drop_leftovers(journal, NULL);
    return true;
}
