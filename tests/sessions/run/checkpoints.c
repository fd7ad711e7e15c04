/* What a user takes away from a run: the weights, the settings and a fork. */
#include "tests/sessions/run/rig.h"

#include <criterion/criterion.h>
#include <string.h>

TestSuite(run_checkpoints, .timeout = 300);

/* Its second epoch is a lucky one. It fails unless it finds its own checkpoint. */
static const char TRAIN[] =
    "[ $CAIRN_FROM_EPOCH = $(cat $CAIRN_DIR/saved || echo 0) ] || exit 1\n"
    "for e in $(seq $((CAIRN_FROM_EPOCH+1)) $CAIRN_TO_EPOCH); do\n"
    "echo cairn: epoch=$e loss=$((e == 2 ? 1 : 9 - e)); done; echo $e >$CAIRN_DIR/saved\n";

static void train(void) {
    CAIRN_OK("new", "s.cairn", "-p", "x=0..1", "--minimize", "loss", "--epochs", "20");
    output_of(run_script("--budget 3 --min-epochs 3", TRAIN));
}

Test(run_checkpoints, a_lucky_epoch_does_not_pass_for_the_checkpoint) {
    train();
    const char *const texts[] = {CAIRN_OK("best", "s.cairn"), CAIRN_OK("report", "s.cairn", "-")};
    for (int i = 0; i < 2; i++) {
        assert_contains(texts[i], "Trial 1 is frozen at epoch 3 of 20, with loss=6.");
        assert_contains(texts[i], "Its checkpoint holds epoch 3.");
        assert_contains(texts[i], "The weights of epoch 2 are gone");
    }
    assert_contains(
        CAIRN_OK("best", "s.cairn", "--json"),
        "\"epoch\":2,\"status\":\"frozen\",\"epochs_run\":3,\"last\":{\"epoch\":3,\"value\":6},"
        "\"checkpoint\":{\"epoch\":3,\"certain\":true}");
    CAIRN_OK("thaw", "s.cairn", "1", "--to", "6");
    run_script("--budget 3", "echo cairn: epoch=4 loss=5; exit 1");
    assert_contains(CAIRN_OK("best", "s.cairn"), "holds epoch 3, or a later one");
}

Test(run_checkpoints, a_fork_takes_its_checkpoints_along_on_request) {
    train();
    assert_contains(CAIRN("fork", "s.cairn", "bare.cairn").err, "--checkpoints");
    assert_contains(CAIRN_OK("best", "bare.cairn"), "no checkpoint");
    assert_contains(CAIRN_OK("fork", "s.cairn", "f.cairn", "--checkpoints"), "1 trial");
    CAIRN_OK("thaw", "f.cairn", "1", "--to", "5");
    assert_contains(CAIRN_OK("run", "f.cairn", "--budget", "2", "--", "sh", "-c", TRAIN, "{x}"),
                    "trial 1 frozen at epoch 5");
    cr_assert_str_eq(file_content(temp_path("s.cairn.runs/1/saved"), NULL), "3\n");
    /* At position 2 the trial had not been trained. */
    assert_contains(CAIRN_OK("fork", "s.cairn", "old.cairn", "--at", "2", "--checkpoints"),
                    "0 trials");
    assert_contains(CAIRN_OK("run", "old.cairn", "--budget", "3", "--", "sh", "-c", TRAIN, "{x}"),
                    "trial 1 frozen at epoch 3");
}

Test(run_checkpoints, the_best_settings_survive_a_shell) {
    CAIRN_OK("new", "s.cairn", "-p", "a b=$(touch hit)'s,z", "-p", "lr=0..1", "--minimize", "loss",
             "--epochs", "2");
    CAIRN_OK("add", "s.cairn", "a b=$(touch hit)'s", "lr=0.5", "loss=1");
    assert_contains(CAIRN_OK("best", "s.cairn"),
                    "paste      --'a b'='$(touch hit)'\\''s' --lr=0.5\n");
    const char *command = CAIRN_OK("best", "s.cairn", "--", "printf", "<%s>", "{a b}", "lr={lr}");
    cr_assert_str_eq(run_program((const char *[]){"/bin/sh", "-c", command, NULL}).out,
                     "<$(touch hit)'s><lr=0.5>");
    cr_assert_not(exists("hit"));
}
