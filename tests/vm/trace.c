/*
 * Preloaded into an x86-64 cabinet, this notes which functions run once it has started. It puts a
 * breakpoint on each offset in /run/trace/functions, and at the first hit appends the offset to
 * /run/trace/hits. So it does with the caller's place, as a thread's loop was entered long before.
 */

#define _GNU_SOURCE
#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#define INT3 0xcc

static unsigned char *program, original[1 << 25];
static int hits;

static int find_program(struct dl_phdr_info *first, size_t size, void *unused)
{
	program = (unsigned char *)first->dlpi_addr;
	return 1;
}

static void on_breakpoint(int signal, siginfo_t *info, void *context)
{
	greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
	long offsets[] = { --registers[REG_RIP] - (long)program,
			   *(long *)registers[REG_RSP] - (long)program };

	program[offsets[0]] = original[offsets[0]];
	write(hits, offsets, sizeof(offsets));
}

/* The cabinet calls this once, when it has started. */
int madvise(void *start, size_t length, int advice)
{
	struct sigaction action = { .sa_sigaction = on_breakpoint, .sa_flags = SA_SIGINFO };
	FILE *functions = fopen("/run/trace/functions", "r");
	long offset;

	dl_iterate_phdr(find_program, NULL);
	hits = open("/run/trace/hits", O_WRONLY | O_CREAT | O_APPEND, 0644);
	sigaction(SIGTRAP, &action, NULL);
	while (fscanf(functions, "%ld", &offset) == 1) {
		mprotect(program + (offset & ~4095), 4096, PROT_READ | PROT_WRITE | PROT_EXEC);
		original[offset] = program[offset];
		program[offset] = INT3;
	}
	return 0;
}
