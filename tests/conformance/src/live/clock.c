/* Preloaded into redis-server: its clocks become numbers, in milliseconds, in the file that
 * PELSCOPE_CLOCK names.
 *
 * The wall and monotonic clocks move separately, which libfaketime does not allow, so that a test
 * can run Redis's once-a-second sweeps (key and IDMP expiry) at an exact time without waiting. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>

enum { WALL, MONOTONIC, WALL_AFTER_SLEEP, CLOCKS };

static volatile uint64_t *clocks;

static uint64_t read_ms(int which) {
    if (!clocks) {
        int file = open(getenv("PELSCOPE_CLOCK"), O_RDWR);
        clocks = mmap(NULL, CLOCKS * sizeof *clocks, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        if (clocks == MAP_FAILED) abort();
    }
    return clocks[which];
}

int clock_gettime(clockid_t id, struct timespec *out) {
    uint64_t ms = read_ms(id == CLOCK_REALTIME ? WALL : MONOTONIC);
    *out = (struct timespec){ms / 1000, ms % 1000 * 1000000};
    return 0;
}

int gettimeofday(struct timeval *restrict out, void *restrict zone) {
    (void)zone;
    uint64_t ms = read_ms(WALL);
    *out = (struct timeval){ms / 1000, ms % 1000 * 1000};
    return 0;
}

time_t time(time_t *out) {
    time_t seconds = read_ms(WALL) / 1000;
    if (out) *out = seconds;
    return seconds;
}

/* DEBUG SLEEP lands here, which lets a test move the wall clock in the middle of one turn of
 * Redis's event loop. */
int nanosleep(const struct timespec *wanted, struct timespec *left) {
    (void)wanted, (void)left;
    clocks[WALL] = read_ms(WALL_AFTER_SLEEP);
    return 0;
}

/* Valkey takes its monotonic clock straight from the processor if /proc/cpuinfo says that it can.
 * With that file empty, it calls clock_gettime. */
FILE *fopen64(const char *restrict path, const char *restrict mode) {
    FILE *(*open_file)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen64");
    return open_file(strcmp(path, "/proc/cpuinfo") ? path : "/dev/null", mode);
}
