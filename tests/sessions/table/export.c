#include "core/space/spec.h"
#include "tests/sessions/table/fixture.h"

TestSuite(export, .timeout = 300);

Test(export, formulas_stay_text_and_negative_numbers_stay_numbers) {
    Session *session = session_of(NULL, WORDS("@x=-5..5", "s==1+1,+x,-x,'=y"), 0);
    imported(session, "@x,s,y,note\n-1,=1+1,-2,a;=b\n1,+x,2,\n1,-x,3,-ve\n1,''=y,4,\n", NULL);
    assert_export(session, "trial,status,'@x,s,y,note\n1,done,-1,'=1+1,-2,\"a;=b\"\n"
                           "2,done,1,'+x,2,\n3,done,1,'-x,3,'-ve\n4,done,1,''=y,4,\n");
    session_close(session);
}
