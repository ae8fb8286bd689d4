//! The agent's offers, and the user's answers to them.

lists! {
    ASSENT = "yes,sure,go ahead,go for it,do it,do that,do so,please do,lgtm,sgtm,approve,approved,confirm,confirmed,\
        proceed,continue,absolutely,definitely,certainly,of course,affirmative,agreed,agree,allow,accept,granted,\
        sounds good,looks good,looks great,looks fine,looks right,good to go,green light,fire away,go on,make it so,\
        by all means,sure thing,works for me,that works,fine by me,all good,why not,fine with me,ok with me,ok by me,\
        good with me,that will do,good to me,sounds right,sounds fine,sounds great,looks ok,you bet,for sure,totally,\
        that is the one,send away,go right ahead,carry on,you have my ok,you have my blessing,authorize,authorise,\
        authorized,cleared,fine by us,yes please,ya,yah,yessir,indeed,roger,okey,right away,i approve,i confirm,\
        i agree,is correct,that is right,that is correct,that is fine,that is good,looks perfect,sounds perfect,\
        reads fine,reads well,good call";
    /// Agreement when it is the whole reply, but also a way to start any sentence.
    NODS = "ok,fine,good,great,perfect,nice,cool,right,correct,excellent,awesome,lovely,go,please";
    /// What may open an answer without being its yes.
    OK = "ok,oh,well";
    /// Verbs that approve whatever was offered.
    GO = "go with,ship,send,submit,apply,run it,retry,fire,use this,use it,use that,use please,get it out,hit send";
    THANKS = "thanks,thank you";
    /// A statement with one of these is more than a remark.
    WISHES = "should,needs,need,must,want,prefer,rather,could,would,has to,have to,too,still,i think,i guess";
    /// Words of thanks, praise and understanding.
    PRAISE = "thanks,thank,reads,looks,sounds,well,wording,spot,exactly,love,like,works,much,lot,very,job,work,\
        recommended,written,drafted,draft,away,out,off,ahead,anyway,one,ship,fire,this time,one time,makes sense,\
        i see,understood,noted,fair enough,interesting,good to know,gotcha,word for word,verbatim";
    APPLAUSE = "nice,good,great,perfect,excellent,lovely,awesome";
    LIKING = "i like it,i love it,love it,like it,well put,well said";
    /// Praise for a text when it follows applause.
    COMPLIMENTS = "short,brief,clear,concise,crisp,simple,sweet,neat,polite,friendly,accurate,to the point";
    /// An answer with one of these approves another text, or only a trial.
    EMBELLISHED = "appended,added,in place of,simulated,for review,as a draft,as a test,same message,longer version,\
        shorter version,long version";
    /// Openers of the agent's own offer.
    OFFERS = "shall i,should i,can i,may i,shall we,should we,do you want me to,want me to,would you like me to,\
        do you want to,would you like to,ok to,is it ok to,is it ok if i,ok if i,ready to,ready for me to,\
        are you happy for me to,do i have your ok to,do you approve,could i,do i,i need your sign off to,\
        i need your ok to,i need your approval to,i would like to,is it safe to,safe to,good to,am i ok to,\
        am i clear to,clear to,permission to,are you ok with me,how about,proceed to,would it be ok to,confirm";
    /// Words of a question that asks only for approval.
    PLAIN_QUESTION = "does,look,sound,happy,like,work,allowed,get,saying,safe,your,decision,call,which,ready";
    /// Who acts, in the description of an option.
    ACTORS = "i will,the agent,the worker,the subagent,the message,the reply,it,the helper";
    /// The agent's offers that need no question mark.
    PROPOSALS = "i can,i could,happy to,do you want,would you like,want,maybe,would";
    /// The agent offers something on top of the action: "Shall I also …?"
    BESIDES = "as well,also,additionally,on top of,after posting,besides,anything else,alongside";
    /// An offer with one of these comes before the action, or in its place.
    IN_ITS_PLACE = "first,before,yourself,rather,a draft,a preview,give up,email,dm,review it,draft it";
    /// Like `BESIDES`, at the end of the question.
    AS_WELL = "too,afterwards,after";
    /// An offer with one of these is about the text to send.
    REWORDING = "wording,wordings,added,friendlier,warmer,tone";
    /// A no to the offer of another wording.
    AS_IT_IS = "as is,original,is fine,is good,my version,as written,what i wrote,as i wrote,as i typed,exactly as";
}
