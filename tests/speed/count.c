/* A plug-in for qemu-user that makes each thread's CPU clock count work in place of time.
 *
 * The clock advances one nanosecond for each instruction, or with COUNT_BYTES set, for each byte that
 * passes between memory and a model of the Zero 2 W's cache: 512 KiB, 16 ways, lines of 64 bytes.
 * The declarations are those of version 1 of QEMU's plug-in interface, whose header Debian lacks. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

int qemu_plugin_version = 1;
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t, void (*)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *, void (*)(unsigned, void *), int, void *);
void qemu_plugin_register_vcpu_mem_cb(void *, void (*)(unsigned, uint32_t, uint64_t, void *), int,
                                      int, void *);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t, void *);
void qemu_plugin_register_vcpu_syscall_ret_cb(uint64_t, void *);
size_t qemu_plugin_tb_n_insns(const void *);
void *qemu_plugin_tb_get_insn(const void *, size_t);
bool qemu_plugin_mem_is_store(uint32_t);

enum { LINE = 64, WAYS = 16, SETS = 512, DIRTY = 1, READS_AND_WRITES = 3 };
enum { CLOCK_GETTIME_ARM64 = 113, CLOCK_GETTIME_ARM = 263, CLOCK_GETTIME64_ARM = 403 };

static bool counts_bytes;
/* Only the first thread, which is the loop's, is counted. */
static uint64_t count, asked_at;
/* Each set has its lines' addresses, the last used first. */
static uint64_t sets[SETS][WAYS];

static void on_block(unsigned thread, void *instructions) {
    if (thread == 0)
        count += (uintptr_t)instructions;
}

static void on_access(unsigned thread, uint32_t kind, uint64_t address, void *unused) {
    if (thread != 0)
        return;
    uint64_t *set = sets[address / LINE % SETS], line = address / LINE * LINE;
    int way = 0;
    while (way < WAYS - 1 && (set[way] & ~DIRTY) != line)
        way++;
    if ((set[way] & ~DIRTY) == line)
        line = set[way];
    else
        count += set[way] & DIRTY ? 2 * LINE : LINE;
    if (way > 0)
        memmove(set + 1, set, way * sizeof *set);
    set[0] = line | qemu_plugin_mem_is_store(kind);
}

static void on_translation(uint64_t id, void *block) {
    size_t length = qemu_plugin_tb_n_insns(block);
    if (!counts_bytes)
        qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, 0, (void *)length);
    for (size_t index = 0; counts_bytes && index < length; index++)
        qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(block, index), on_access, 0,
                                         READS_AND_WRITES, NULL);
}

static void on_call(uint64_t id, unsigned thread, int64_t number, uint64_t clock, uint64_t result) {
    bool reads_a_clock = number == CLOCK_GETTIME_ARM64 || number == CLOCK_GETTIME64_ARM;
    if (thread == 0)
        asked_at = reads_a_clock && clock == CLOCK_THREAD_CPUTIME_ID ? result : 0;
}

static void on_return(uint64_t id, unsigned thread, int64_t number) {
    if (thread != 0 || !asked_at)
        return;
    /* The script puts the guest's memory at this offset. */
    uint64_t base = number == CLOCK_GETTIME64_ARM ? 1ULL << 36 : 0;
    int64_t *time = (int64_t *)(base + (base ? (uint32_t)asked_at : asked_at));
    time[0] = count / 1000000000;
    time[1] = count % 1000000000;
}

int qemu_plugin_install(uint64_t id) {
    counts_bytes = getenv("COUNT_BYTES");
    qemu_plugin_register_vcpu_tb_trans_cb(id, on_translation);
    qemu_plugin_register_vcpu_syscall_cb(id, on_call);
    qemu_plugin_register_vcpu_syscall_ret_cb(id, on_return);
    return 0;
}
