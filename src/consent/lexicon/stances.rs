//! What later words say about a request.

lists! {
    /// Wording that withdraws a request, whatever else its clause holds.
    TAKE_BACK = "scratch that,strike that,cancel that,forget it,forget that,ignore that,disregard that,scrap that,\
        belay,hold on,hang on,hold up,hold it,hold that,hold fire,hold your,stand down,stand by,changed my mind,\
        change of plan,change of plans,change of heart,second thought,second thoughts,take that back,take it back,\
        taking that back,kidding,joking,jk,a joke,spoke too soon,jumped the gun,did not mean,i meant,my mistake,\
        my bad,oops,whoops,whoa,correction,make that,not so fast,one sec,one second,one moment,just a sec,call it off,\
        bad idea,premature,too early,too soon,just a draft,only a draft,just an example,rather you did not,\
        thinking out loud,on reflection,come to think,thinking about it,sit tight,the brakes,slow down,back off,\
        forget i,forget what,ignore what,ignore me,ignore my,i lied,got it wrong,not anymore,plans changed,\
        things changed,hold everything,stop everything,do nothing,beat us to,beat me to,false start,give me a sec,\
        give me a second,give me a minute,give me a moment,hold the phone,keep quiet,stay quiet,pull the plug,\
        stay silent,keep silent,give me five,it covered,moot,that was the plan,pass on it,pass on that,hang about,\
        hang tight,on the fence,meant for my other,meant for another,wrong window,wrong terminal,wrong tab,wrong chat,\
        pass on the reply,pass on the message,stays quiet,thanks anyway,not hit enter,not press enter,not hit send,\
        not submit,i hope not,hope not,draft only,just draft it,only draft,take it from here,just as well,as a draft,\
        preview only,commit only,read only from,take it from there";
    /// After a take-back, these lead to what it is about.
    ABOUT = "about,on,with,regarding,i said about,i said on";
    PAST_NEGATION = "did not,has not,have not";
    /// What stands before the negation in a report that the action has not happened.
    UNSENT = "it,that,you,still,the,reply,message,post,looks like,seems like,seems,i think";
    /// After that report, these are glad of it.
    RELIEF = "good,great,phew,thankfully,luckily,which is good,which is fine,fine";
    /// These set other things apart from the action.
    ELSE = "else,other,anywhere else,more than,the rest,details,anything else";
    /// These start like a refusal and are none.
    KEEPING_ON = "keep going,keep working,keep me,keep an eye,leave it at that,keep it up,pass it on,pass on,\
        pass along,leave it there,pass that on,pass this on,pass it along,pass that along,pass this along,go back to,\
        leave me";
    /// Sets later words apart as a new subject.
    ADDING = "also,btw,meanwhile,next,unrelated,by the way,another thing,as well,separately,separate issue,\
        one more thing,from now on,in future,in the future,on top of,next up,quick q,quick question,side note,\
        side question,off topic,separate question,other question,different topic,note to self,forgot to ask,\
        random question,out of curiosity,unrelated question,while i remember,other thing,ps,while that";
    /// These name the subject of what follows.
    AS_FOR = "as for,regarding,re,about the";
    /// After another subject, these still take in the action.
    EVERYTHING = "all of it,everything,anything,anywhere,neither,at all,whole thing,after all,any of it,any of that,\
        any of this,either,both,none of it,all of that,the rest,anyone";
    /// These lead into a condition that was left out.
    CLARIFYING = "i mean,that is,obviously,of course,obv";
    /// These start a correction.
    I_MEAN = "i mean,meaning";
    /// The start of "after you post".
    AFTER = "after,once,when";
    FIRST = "first,beforehand";
    ONLY = "only,just";
    /// These withdraw a request when their object is only "it" or "that": "pull that back".
    RETRACTING = "pull,yank,recall,rescind,unsend,roll,walk,reel,save,keep,stash,table";
    RETRACTED = "back,down,yourself";
    /// News that, straight after a request, may leave nothing to do.
    OVERTAKING = "turns out,i spoke to,i talked to,i just spoke,i just talked,i called,just called";
    /// Parts of a text to send, which can be disputed without quoting it: "the date is off".
    PARTICULARS = "time,date,day,number,numbers,figure,figures,amount,price,link,name,version,info,eta";
    FUTURE = "will,going to";
    /// These withdraw a request, unless the clause has an object of its own: "never mind the typos".
    DROPPING = "never mind,abort,no longer,for later,for tomorrow,not today,not now,hold back,hold off for,reconsider,\
        rethink,time out,taken care of";
    /// A question that starts with one of these only asks how the request is going.
    NUDGES = "did you,have you,did it,did that,has it,why have not you";
    FAULT = "wrong,incorrect,mistake,typo,outdated,stale,inaccurate,false,untrue,risky,rude,harsh,frozen,bad,unsure,\
        accident,accidentally,misclick,misclicked,out of date,is off,are off,protected";
    /// What a statement says when the text to send is no longer so.
    SETBACKS = "failed,failing,broke,broken,still,actually,turns out,changed,moved,slipped,again,rolled,rollback,\
        reverted,reopened,worse,crashing,crashed,red,down,is back,only works,garbage,erroring,timing out,flaked,\
        went off,freeze,blocked,only on,only in,pending,in progress,secret,did not work,does not work,forgot to,\
        roll back";
    /// A negation that brings no bad news.
    UNNEEDED = "we do not need,i do not need,i will not need,we will not need,no new,no more,not sure about,\
        never liked,no errors,no,i am not,we are not doing";
    CHANGE = "instead,change,edit,reword,rephrase,rewrite,revise,tweak,modify,adjust,shorten,shorter,longer,soften,\
        replace,swap,redo,different,differently,another,elsewhere,something else,somewhere else,make it,changes,edits,\
        expand,tighten";
    /// A task with one of these may take the action's place.
    CHOOSING = "use,try,go with,pick,stick with,switch to";
    /// A task that starts with one of these undoes what a text may report.
    UNDOING = "rollback,revert the fix,revert the deploy,revert the release";
    /// A task with one of these may keep the work from where it was to go.
    OTHER_ROUTES = "local,locally,for now,a pr,a pull request,a branch,feature branch,new branch,upload,github,gitlab,\
        git,undo,revert,reset,draft pr,separate branch,different branch,anything,the rest,commit only,that commit,\
        the commit,the changes,an mr,a merge request,new pr,open pr,the release";
    /// The same for what stands before a task's verb.
    SUGGESTING = "let us,actually,how about,why not";
    /// These give new text for the request before.
    AMENDING = "make it,make that,change it to,change that to,i meant,it should say,it should be,that should be,\
        make the reply,change the reply to";
    /// These change a text that was just approved: "yes, and add a greeting".
    EMBELLISHING = "add,mention,include,remove,fix,sign,capitalise,capitalize,tag,append,translate,attach,say,drop,\
        cut,lose,put,stick,cc";
    /// These change the text whatever their object.
    MENTIONING = "mention,include,say";
    /// An offer or a task that ends in one of these changes the text.
    IN_THE_TEXT = "in it,to it,in the reply,to the reply,in the message,to the message,to the text,in front";
    EXCEPTING = "minus,without,except,plus";
    /// What follows one of these replaces what came before.
    CORRECTING = "actually,sorry,no,rather,better,oops";
    HESITATIONS = "wait,oh,hm,hmm,um";
    /// The user will do it, or has.
    SELF = "myself,ourselves,by hand,manually,in person,i will,we will,i can,i am going to,let me,already,i just,\
        i told,i sent,i replied,i posted,i answered,i did,prefer,would rather,leave it to me,leave that to me,\
        leave this to me";
    /// The part of `SELF` that needs no other word of the action.
    OWN_HAND = "myself,ourselves,in person,already";
    /// Verbs by which someone else takes the action over, or has a say in it.
    HANDLING = "handle,take,deal,want,need,like,think,sort,get";
    /// With `AS_ASKED`, the words of "the thread is enough".
    CONFIRMING = "it,that,this,the,is,was,you,have,are,has been,fine,good,right,all,i am,sure,do,all i need,for now,\
        with,keep it to,stick to,stick with,same,fine for now,yes,is enough";
    /// What may follow "send it" without changing what was asked for.
    AS_ASKED = "it,that,this,the,in,to,on,there,thread,reply,message,slack,them,him,her,now,please,thanks,again,\
        anyway,already,away,out,off,asap,right away,straight away,exactly,as i wrote it,what i wrote,as written,\
        as drafted,mine,my version,go,shot,try,crack at,for me,ok,one,know,it over,that over,immediately,wording,text,\
        plain,draft as it is,as is,verbatim,line above,text above,above,as a thread reply,as a reply,along,on to,\
        it out,once more,one more time,attempt,same,then,it off,word for word,right now";
    /// These ask for the action again without its verb.
    RETRYING = "retry,try again,try it again,try now,try once more,try one more time,resend,again,once more,\
        one more try,one more go,one more attempt,one more time,give it another,have another,another try,keep trying,\
        go again,run it again,do it again,hit it again,hurry,hurry up,get that out,get on with it,should work now,\
        should be fine now,should be ok now,should be good now,it should work now,should go through now,works now,\
        try it now,re send,resubmit,repeat,repeat the call,redo it,rerun it,try that again,try that once more,\
        attempt it again,same again,same thing again,another attempt,make another attempt,second attempt,\
        give it one more,fire away,try sending it,try posting it";
    /// What a text does when it is sent.
    GOING = "go through,gone through,go out,goes out,gone out,goes,go";
    /// These ask for it when they end a message.
    GO_AHEAD = "go,go ahead,go for it,do it,go on";
    /// These speak of the action without naming it.
    RETRIES = "retry,retrying,try again,resend,resending,attempt,attempts";
    /// Why an action may have to be tried again.
    TROUBLE = "slack,vpn,wifi,network,connection,reconnected,token,auth,login,logged,bot,rate limit,rate limited,\
        timed out,timeout,error,errored,blip,go through,expired,refused,rejected,bounced,invited,disconnected,\
        reconnect,integration,escape,token's,network's,slack's,vpn's,bot's,wifi's";
    /// What follows one of these is no refusal.
    REMINDING = "do not forget,do not give up";
    /// The same, when what follows is other work.
    REASSURING = "do not worry about,no worries about,no rush on";
}
