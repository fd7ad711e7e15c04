/* Tables as other programs write them. */
#include "models/support/memory.h"
#include "tests/sessions/table/fixture.h"

TestSuite(other_tools, .timeout = 300);

Test(other_tools, optuna_with_none_a_named_metric_and_trials_that_did_not_finish) {
    Session *session =
        session_of(NULL, WORDS("depth=None,5,10", "n_layers=1,2", "units_1=4..64:int"), 0);
    cr_assert(action_setup(session,
                           &(SetupEdit){.part = SETUP_WHEN, .text = "units_1 if n_layers=2"}, 1,
                           &(Error){0}));
    const char *summary =
        imported(session,
                 ",number,value_y,duration,params_depth,params_n_layers,params_units_1,state\n"
                 "0,0,0.7,0 days 00:00:01,,1.0,,COMPLETE\n1,1,,0 days 00:00:00,,,,FAIL\n2,2,0.8,0 "
                 "days 00:00:02,5.0,2.0,32.0,COMPLETE\n"
                 "3,3,0.1,0 days 00:00:01,10.0,2.0,8.0,PRUNED\n4,4,,0 days "
                 "00:00:01,10.0,2.0,,PRUNED\n5,5,,,5.0,1.0,,RUNNING\n6,6,,,,,,WAITING\n",
                 NULL);
    assert_export(session, "trial,status,depth,n_layers,units_1,y,note\n1,done,None,1,,0.7,\n2,"
                           "done,5,2,32,0.8,\n3,dropped,10,2,8,,y was 0.1\n");
    assert_contains(summary, "2 rows passed over, which ended before all settings were drawn");
    assert_contains(summary, "2 rows passed over, with no result yet");
    session_close(session);
}

Test(other_tools, each_tools_way_of_naming_columns) {
    static const char *const TABLES[] = {
        "number,value,params,params,state\n,,lr,opt,\n0,0.5,0.1,sgd,COMPLETE\n",
        "number,values_y,values_time,params_lr,params_opt,state\n0,0.5,9,0.1,sgd,TrialState."
        "COMPLETE\n",
        "mean_fit_time,param_net__lr,param_opt,params,y,rank_test_score\n0.3,0.1,sgd,\"{'net__lr': "
        "0.1, 'opt': 'sgd'}\",0.5,1\n",
        "trial_id,y,done,training_iteration,config/train/lr,config/"
        "opt,logdir\nab_0,0.5,False,9,0.1,sgd,/tmp/ab_0\n",
        "\"Name\",\"State\",\"Notes\",\"lr\",\"opt\",\"y\"\n\"b-2\",\"running\",\"-\",\"0.2\","
        "\"sgd\",\"0.3\"\n\"a-1\",\"finished\",\"-\",\"0.1\",\"sgd\",\"0.5\"\n",
        "run_id,status,metrics.y,params.lr,params.opt\n9f,FINISHED,0.5,0.1,sgd\n",
        "trial_index,arm_name,trial_status,y,lr,opt\n0,0_0,COMPLETED,0.5,0.1,sgd\n1,1_0,RUNNING,0."
        "2,0.3,sgd\n",
        ",lr,opt,y,BatchNr,FitNr\n0,0.1,sgd,0.5,1,\n",
        "NAME,lr,opt,y,strategy\nTYPE,DATA,DATA,DATA,METADATA\n0,0.1,sgd,0.5,LHS\n",
        "Settings,,y\nlr,opt,\n0.1,sgd,0.5\n"};
    for (const char *const *csv = TABLES; csv < TABLES + COUNT_OF(TABLES); csv++) {
        Session *session = session_of(NULL, WORDS("lr=0..1", "opt=adam,sgd"), 0);
        imported(session, *csv, NULL);
        assert_export(session, "trial,status,lr,opt,y\n1,done,0.1,sgd,0.5\n");
        session_close(session);
    }
}

Test(other_tools, a_test_after_training_is_no_epoch) {
    static const char *const LOGS[] = {
        "epoch,step,y,test_y\n0,9,0.9,\n1,19,0.6,\n2,20,,0.55\n",
        "epoch,y,test_y\n0,0.9,\n1,0.6,\n2,,0.55\n",
        "rate,step,epoch,train,y,test\n1,0,,,,\n,9,0,,.9,\n,9,0,2,,\n,19,1,,.6,\n,20,2,,,.5\n",
        "epoch,step,y\n0,9,0.9\n1,19,0.6\n2,20,0.6\n",
        "epoch,step,y,test_y\n0,9,0.9,\n1,19,0.6,\n0,0,,0.55\n"};
    ImportOptions options = {.settings = (const char *[]){"lr=0.5"}, .setting_count = 1};
    for (int i = 0; i < 2 * COUNT_OF(LOGS); i++) {
        Session *session = session_of(NULL, WORDS("lr=0..1"), i % 2 ? 2 : 9);
        imported(session, LOGS[i / 2], &options);
        assert_export(session,
                      i % 2 ? "trial,status,lr,epoch,y\n1,done,0.5,1,0.9\n1,done,0.5,2,0.6\n"
                            : "trial,status,lr,epoch,y\n1,frozen,0.5,1,0.9\n1,frozen,0.5,2,0.6\n");
        session_close(session);
    }
}

Test(other_tools, an_export_fits_after_a_condition_is_widened) {
    Session *session = session_of(NULL, WORDS("opt=adam,sgd,rms", "momentum=0..1"), 0);
    cr_assert(action_setup(session, &(SetupEdit){.part = SETUP_WHEN, .text = "momentum if opt=sgd"},
                           1, &(Error){0}));
    imported(session, "opt,momentum,y\nsgd,0.9,1\nrms,,2\n", NULL);
    cr_assert(action_setup(session,
                           &(SetupEdit){.part = SETUP_WHEN, .text = "momentum if opt=sgd,rms"}, 1,
                           &(Error){0}));
    assert_contains(imported(session, exported(session), NULL), "nothing new");
    session_close(session);
}
