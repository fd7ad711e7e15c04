#include "models/support/workers.h"

#include "models/support/stats.h"

#include <cblas.h>
#include <locale.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS = 64, DEFAULT_THREADS = 8 };

typedef struct {
    void (*task)(void *, int);
    void *context;
    int count;
    atomic_int next;
    locale_t locale; /* the caller's, which need not be the process's */
} ParallelLoop;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t posted, left;
    ParallelLoop *job; /* NULL unless workers may still join */
    int places;        /* workers that may still join */
    int inside;        /* workers that have joined and not left */
    int started;       /* threads made so far */
    bool claimed;      /* a parallel_for() owns the workers */
} WorkerPool;

#define IDLE_POOL                                                              \
    {                                                                          \
        .lock = PTHREAD_MUTEX_INITIALIZER, .posted = PTHREAD_COND_INITIALIZER, \
        .left = PTHREAD_COND_INITIALIZER                                       \
    }

static WorkerPool pool = IDLE_POOL;

static int thread_count = 1;

int workers_wanted(void) {
    const char *asked = getenv("CAIRN_THREADS");
    cpu_set_t cores;
    int available = sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
    return asked ? (int)strtol(asked, NULL, 10) : min_int(available, DEFAULT_THREADS);
}

bool blas_misjudges_processor(void) {
#ifdef __x86_64__
    __builtin_cpu_init();
    const char *core = openblas_get_corename();
    return (!strcmp(core, "Prescott") || !strcmp(core, "Barcelona")) &&
           !getenv("OPENBLAS_CORETYPE") && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

void workers_forget(void) {
    pool = (WorkerPool)IDLE_POOL;
}

void workers_set(int threads) {
    /* OpenBLAS's serial build gives wrong results when called from several threads. */
    thread_count = openblas_get_parallel() ? clamp_int(threads, 1, MAX_THREADS) : 1;
}

int workers_count(void) {
    return thread_count;
}

static void drain(ParallelLoop *job) {
    for (int i; (i = atomic_fetch_add(&job->next, 1)) < job->count;)
        job->task(job->context, i);
}

static void *work(void *unused) {
    pthread_mutex_lock(&pool.lock);
    for (;;) {
        while (!pool.job || !pool.places)
            pthread_cond_wait(&pool.posted, &pool.lock);
        ParallelLoop *job = pool.job;
        pool.places--;
        pool.inside++;
        pthread_mutex_unlock(&pool.lock);
        uselocale(job->locale);
        drain(job);
        pthread_mutex_lock(&pool.lock);
        pool.job = NULL;
        if (--pool.inside == 0)
            pthread_cond_signal(&pool.left);
    }
    return unused;
}

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument) {
    sigset_t blocked, before;
    sigfillset(&blocked);
    /* A fault is delivered to the thread at fault, and would skip its handler if blocked. */
    for (const int *fault = (const int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, 0}; *fault;
         fault++)
        sigdelset(&blocked, *fault);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = !pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

static bool post(ParallelLoop *job, int helpers) {
    pthread_mutex_lock(&pool.lock);
    bool available = !pool.claimed;
    if (available) {
        for (pthread_t id; pool.started < helpers && thread_start(&id, work, NULL); pool.started++)
            pthread_detach(id);
        pool.claimed = true;
        pool.job = job;
        pool.places = helpers;
        pthread_cond_broadcast(&pool.posted);
    }
    pthread_mutex_unlock(&pool.lock);
    return available;
}

void parallel_for(int count, void (*task)(void *context, int index), void *context) {
    ParallelLoop job = {
        .task = task, .context = context, .count = count, .locale = uselocale(NULL)};
    int helpers = min_int(thread_count, count) - 1;
    bool posted = helpers > 0 && post(&job, helpers);
    drain(&job);
    if (!posted)
        return;
    pthread_mutex_lock(&pool.lock);
    pool.job = NULL;
    while (pool.inside)
        pthread_cond_wait(&pool.left, &pool.lock);
    pool.claimed = false;
    pthread_mutex_unlock(&pool.lock);
}
