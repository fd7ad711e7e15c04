/* What a real cluster does and one node cannot show, with mocks of Slurm's commands. */
#include "models/support/memory.h"
#include "sessions/store/liveness.h"
#include "tests/sessions/run/rig.h"
#include "tests/sessions/store/helpers.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each command notes its call, and then runs the file NAME.hook, which may change how it behaves. A
 * job is a file in jobs/ that holds its state and its script. */
static void mock(const char *name, const char *body) {
    const char *text = until_end(format_text("#!/bin/sh\necho \"$*\" | head -n 1 >>%s.calls\n"
                                             "[ ! -e %s.hook ] || . ./%s.hook\n%s",
                                             name, name, name, body));
    cr_assert_eq(chmod(temp_file(until_end(format_text("bin/%s", name)), text), 0755), 0);
}

/* Runs the jobs in turn. It is no child of sbatch, whose descendants are ended with it. */
static void start_node(void) {
    static const char NODE[] =
        "tail -s 0.05 --pid=$$ -f submitted | while read id log script state; do\n"
        "  while [ -e held ]; do sleep 0.05; done\n"
        "  setsid xargs -0 -a arguments$id sh script$id >>$log & echo $! >pid$id\n"
        "  wait $! && end=COMPLETED || end=FAILED\n"
        "  echo ${state:-$end} $script >jobs/$id; touch over$id\n"
        "done >/dev/null 2>&1\n";
    const char *folder = temp_path(".");
    temp_file("submitted", "");
    if (fork() != 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (chdir(folder) == 0)
        execl("/bin/sh", "sh", "-c", NODE, NULL);
    _exit(127);
}

static void set_up_cluster(void) {
    mkdir(temp_path("bin"), 0777);
    mkdir(temp_path("jobs"), 0777);
    setenv("PATH", until_end(format_text("%s:%s", temp_path("bin"), getenv("PATH"))), 1);
    mock("sbatch",
         "while :; do case $1 in --output=*) log=${1#*=} ;; -*) ;; *) break ;; esac; shift; done\n"
         "id=$(wc -l <sbatch.calls); cp \"$1\" script$id; script=$1; shift\n"
         "[ -n \"$unlisted\" ] || echo RUNNING $script >jobs/$id\n"
         "printf '%s\\0' \"$@\" >arguments$id; echo $id $log $script $state >>submitted\n"
         "[ -z \"$lost\" ] || { echo \"sbatch: error: $lost\" >&2; exit 1; }\n"
         "echo $id$cluster\n");
    mock("squeue", "for id in $(ls jobs); do echo \"<$id> $(cat jobs/$id)\"; done\n");
    mock("scancel", "for id; do :; done; kill -15 -$(cat pid$id)\n");
    start_node();
    new_study(NULL);
}

TestSuite(run_slurm, .timeout = 300, .init = set_up_cluster);

static const char ANSWER[] = "echo >>ran; echo cairn: loss=$0";
static const char AWAIT_GO[] =
    "echo $$ >>hanging; until [ -e go ]; do sleep 0.05; done; echo cairn: loss=1";

static int lines_in(const char *name) {
    int count = 0;
    for (const char *text = exists(name) ? file_content(temp_path(name), NULL) : ""; *text; text++)
        count += *text == '\n';
    return count;
}

static void await_file(const char *name) {
    while (!exists(name))
        usleep(10000);
}

Test(run_slurm, a_cancellation_that_fails_is_said_and_tried_again) {
    temp_file("scancel.hook", "rm scancel.hook; echo 'scancel: error: Socket timed out'; exit 0\n");
    Ran ran = run_script("--slurm --time 3", AWAIT_GO);
    assert_contains(ran.err, "cannot cancel job 1 yet, and trying again: scancel: error: Socket");
    cr_assert_eq(lines_in("scancel.calls"), 2);
    cr_assert_str_eq(statuses(), "pending");
    await_no_orphans();
}

Test(run_slurm, a_job_on_another_cluster_is_followed_and_cancelled_there) {
    temp_file("sbatch.hook", "cluster=';gpu'\n");
    temp_file("squeue.hook",
              "case $* in *--clusters=gpu*) echo CLUSTER: gpu ;; *) exit 0 ;; esac\n");
    output_of(run_script("--slurm --time 3 --sbatch --cluster=gpu", AWAIT_GO));
    cr_assert_eq(lines_in("sbatch.calls"), 1);
    cr_assert_str_eq(file_content(temp_path("scancel.calls"), NULL), "--clusters=gpu 1\n");
}

Test(run_slurm, options_that_would_lose_a_job_are_refused_in_any_spelling) {
    static const char *const OPTIONS[] = {"--arr=1-3", "-a1-3",     "--wai",    "-HW",
                                          "--err=e",   "--error=e", "-ee",      "--out=o",
                                          "--test",    "-vQ",       "--wr=true"};
    for (int i = 0; i < COUNT_OF(OPTIONS); i++)
        assert_refused(
            run_script(until_end(format_text("--slurm --sbatch %s", OPTIONS[i])), ANSWER), 2,
            "could not follow");
    cr_assert_not(exists("sbatch.calls"));
    output_of(run_script("--slurm --budget 1 --sbatch --wait-all-nodes=1 --sbatch -pWeek", ANSWER));
}

Test(run_slurm, variables_that_would_lose_a_job_do_not_reach_slurm) {
    static const char *const NAMES[] = {"SBATCH_WAIT", "SBATCH_ARRAY_INX", "SBATCH_ERROR",
                                        "SQUEUE_USERS", "SBATCH_ACCOUNT"};
    for (int i = 0; i < COUNT_OF(NAMES); i++)
        setenv(NAMES[i], "1", 1);
    temp_file("sbatch.hook", "env | grep ^SBATCH_ >seen\n");
    temp_file("squeue.hook", "env | grep ^SQUEUE_ >>seen\n");
    run_script("--slurm --budget 1", "exit 1");
    cr_assert_str_eq(file_content(temp_path("seen"), NULL), "SBATCH_ACCOUNT=1\n");
}

Test(run_slurm, a_job_whose_number_was_lost_is_found_in_the_queue) {
    temp_file("sbatch.hook",
              "lost='Batch job submission failed: Socket timed out on send/recv operation'\n");
    output_of(run_script("--slurm --budget 2", ANSWER));
    cr_assert_str_eq(statuses(), "done done");
    cr_assert_eq(lines_in("sbatch.calls"), 2);
}

Test(run_slurm, a_job_that_turns_up_after_it_was_given_up_runs_nothing) {
    temp_file("sbatch.hook", "lost='Zero Bytes were transmitted' unlisted=1; rm sbatch.hook\n");
    temp_file("held", "");
    assert_refused(run_script("--slurm --budget 1", ANSWER), 1, "Zero Bytes");
    unlink(temp_path("held"));
    output_of(run_script("--slurm --budget 1", ANSWER));
    await_file("over1");
    cr_assert_eq(lines_in("ran"), 1);
}

Test(run_slurm, a_pre_empted_trial_runs_again) {
    temp_file("sbatch.hook", "state=PREEMPTED; rm sbatch.hook\n");
    output_of(run_script("--slurm --budget 1", "[ -e over1 ] || exit 143; echo cairn: loss=1"));
    cr_assert_str_eq(statuses(), "done");
}

Test(run_slurm, a_pre_empted_script_that_exits_well_has_not_delivered) {
    temp_file("sbatch.hook", "state=PREEMPTED; rm sbatch.hook\n");
    output_of(run_script("--slurm --budget 1",
                         "echo cairn: loss=9; [ -e over1 ] || exit 0; echo cairn: loss=1"));
    cr_assert_str_eq(statuses(), "done");
    cr_assert_eq(study_now()->trials[0].values[0], 1);
}

Test(run_slurm, a_failing_squeue_is_said_spared_and_not_taken_for_an_empty_queue) {
    temp_file(
        "squeue.hook",
        "echo 'libslurm.so: cannot open'; [ $(wc -l <squeue.calls) = 1 ] || touch go; exit 127\n");
    Ran ran = run_script("--slurm --budget 1",
                         "until [ -e go ]; do sleep 0.05; done; sleep 2; echo cairn: loss=1");
    assert_contains(ran.err, "squeue failed");
    assert_contains(ran.err, "libslurm.so");
    cr_assert_str_eq(statuses(), "done");
    cr_assert_eq(lines_in("sbatch.calls"), 1);
    cr_assert_leq(lines_in("squeue.calls"), 3);
}

Test(run_slurm, running_out_of_memory_is_named) {
    temp_file("sbatch.hook", "state=OUT_OF_MEMORY\n");
    assert_refused(run_script("--slurm --budget 1", "exit 137"), 1, "ran out of memory");
}

Test(run_slurm, time_in_the_queue_is_no_part_of_a_duration) {
    temp_file("sbatch.hook", "sleep 3\n");
    output_of(run_script("--slurm --budget 1", "sleep 0.2; echo cairn: loss=1"));
    cr_assert(study_now()->trials[0].seconds >= 0.2 && study_now()->trials[0].seconds < 3);
}

/* Leaves a job of a run that seems to have been on another login node. */
static void lose_connection(int signal) {
    pid_t run = start_script("--slurm --budget 1", AWAIT_GO);
    await_hanging(1);
    cr_assert_eq(finish_script(run, signal), 128 + signal);
    run_sql("s.cairn", "UPDATE runs SET host = 'login2'");
    temp_file("go", "");
}

Test(run_slurm, after_a_hang_up_another_login_node_collects_at_once) {
    lose_connection(SIGHUP);
    cr_assert_str_empty(run_script("--slurm --budget 0", ANSWER).err);
    cr_assert_str_eq(statuses(), "done");
    cr_assert_not(exists("scancel.calls"));
}

Test(run_slurm, a_run_that_died_on_another_host_is_waited_for_and_taken_over) {
    lose_connection(SIGKILL);
    run_sql("s.cairn", until_end(format_text("UPDATE runs SET seen = strftime('%%s') - %d",
                                             HEARTBEAT_LASTS - 5)));
    assert_contains(run_script("--slurm --budget 0", ANSWER).err,
                    "a run on another host holds trial 1");
    cr_assert_str_eq(statuses(), "done");
    cr_assert_eq(lines_in("sbatch.calls"), 1);
}
