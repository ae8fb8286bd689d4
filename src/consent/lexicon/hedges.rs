//! What stops a request from granting.

lists! {
    NEGATION = "not,no,never,nor,neither,nothing,nobody,nowhere,none,without,avoid,refrain,except,forbidden,\
        prohibited,off limits,rather than,instead of";
    STOPPING = "stop,cancel,abort,skip,forget,ignore,disregard,scrap,scratch,strike,drop,leave,hold,hold off,halt,\
        pause,undo,retract,revoke,withdraw,discard,kill,bin,ditch,nix,park,shelve,postpone,defer,delay,decline,deny,\
        denied,reject,rejected,refuse,veto,dismiss,pass,go back,back out,keep,sit on,quit,exit,freeze";
    /// A refusal that is never about something else when it has no object.
    HALT = "stop,cancel,abort,halt,never mind,stop here,stop for today";
    /// What a statement says of a thing that will not happen.
    STOPPED = "cancelled,canceled,is off,are off,called off,on hold,postponed,scrapped,dropped";
    DELAY = "later,tomorrow,tonight,yet,eventually,someday,soon,another time,some other time,at some point,next week,\
        next month,next sprint,next time,next release,this afternoon,this evening,morning,noon,midnight,weekend,\
        end of day,end of the day,eod,eow,monday,tuesday,wednesday,thursday,friday,saturday,sunday,minutes,mins,hour,\
        hours,days,in a bit,in a while,in a minute,o'clock,pm,schedule,scheduled,schedules,wait,on hold,first thing,\
        for the moment,for the time being,sit tight,in due course,overnight,after lunch,next quarter,next year,min,\
        secs,seconds,hrs,weeks,shortly,january,february,march,april,june,july,august,september,october,november,\
        december,in a sec,in a second,in a moment,next session,jan,feb,apr,aug,sep,sept,oct,nov,dec,tomorrow's,\
        tonight's";
    /// A time that may open a sentence about other work.
    LATER = "later,later on,later today,tomorrow,next week,at some point,eventually,someday";
    /// A slash command with one of these names does not run its arguments now.
    DEFERRING = "loop,plan,preview,remind,remember,todo,note,queue,btw,compact,memory,cron,ask,dry,never,no,not,draft,\
        check,review,explain,test,translate,cancel";
    /// After "but", these put off what the sentence was about.
    SHELVED = "can wait,for another day,for another time,for later,not urgent";
    /// These overrule an earlier delay.
    NOW = "now,immediately,right away,straight away,asap,right now";
    HOURS = "two,three,four,five,six,seven,eight,nine,ten,eleven,twelve";
    CONDITION = "if,unless,once,when,whenever,after,until,before,provided,providing,assuming,as soon as,as long as,\
        so long as,in case,in the event,on condition,subject to,pending,depending,contingent,upon,the moment,\
        the second,the minute,should it,should the,should they,otherwise,on success,on green,in that case,\
        in which case,at that point,only then,only with,only on,on my go,on my mark,on my signal,on my word,on my say,\
        on my ok,on my cue,on my command,at my signal,the instant,the day,by the time,any time,every time,each time,\
        in the case,should ci,should that,should there,so far as,conditional,iff,depends,depend,prerequisite,\
        at the earliest";
    /// A condition that binds only the task before it.
    OPTIONAL = "if it is cheap,if it is quick,if it is easy,if needed,if necessary,if there is time,if you get time,\
        if you get a chance,if there is one,if there are any";
    /// These make a request a proposal.
    OPINIONS = "thoughts,any thoughts,what do you think,wdyt,is that wise,is that ok,sound good,does that make sense,\
        or not";
    /// Something that a person has to see or say first.
    REVIEW = "let me see,let me read,let me check,let me look,let me review,let me think,let me ask,let me confirm,\
        let me double,let me have,let me take,let me talk,let me run,let me verify,let me get,let me proofread,\
        show me,show it to me,ask me,check with,check back,by me,past me,approval,sign off,signs off,my go,my ok,\
        my signal,my word,i say so,i will confirm,i will tell you,i will let you know,i will say when,i need to check,\
        i want to check,i want to read,i want to see,i want to review,confirm with,confirmation,thumbs up,the nod,\
        blessing,the green light,a green light,the go ahead,the ok,run it by,run it past,run this by,run that by,\
        hear back,hear from,clear it with,i will type,i will say,i can paste,i can copy,i can review,i can send,\
        i can post,i can check,give you the word,give you the signal,give the word,give the signal";
    /// What another person gives: "get Kim's ok".
    VERDICTS = "ok,yes,go,consent,permission,review,feedback,input,opinion,answer,confirmation,agreement";
    /// With one of these, it has been seen or said.
    OBTAINED = "got,gave,received,came,have the,has given,is in";
    /// A step that starts with one of these takes time, and is not the agent's to finish.
    AWAITING = "let the,let it,let that,let ci,give the,give it,allow,watch,monitor";
    /// What is still owed, with its subject left out: "(needs Kim's ok)".
    REQUIRING = "needs,requires,awaiting,waiting on,waiting for";
    OBLIGED = "has to,have to,needs to,need to,must";
    /// What has to happen in "the tests must pass".
    PASSING = "pass,be green,succeed,finish,approve,agree,sign,review,confirm,ok,be approved,be reviewed,see it,\
        see this,look at it,look at this,read it";
    APPROVING = "approve,agree,sign,review,confirm,ok";
    VERIFYING = "make sure,ensure,verify,confirm,check that,check whether,double check";
    SUPPOSING = "imagine,suppose,supposing,pretend,hypothetically,hypothetical,in theory,theoretically,for example,\
        for instance,example,e.g,let us say,what if,dry run,simulate,role play,usually,normally,typically,sometimes,\
        in general,generally,used to,maybe,perhaps,might,possibly,probably,tempted,thinking,wondering,note to self,\
        reminder to self,todo for me,my todo";
    REPORTING = "said,says,wrote,writes,told,tells,asked,asks,wants,wanted,suggested,suggests,recommends,claims,reads,\
        shows,showed,prints,printed,posted,replied,sent,goes,mentions,states,according to,quote,forwarded,received,\
        got this,apparently,supposedly,was like,were like";
    /// A sentence that ends in one of these quotes the next.
    CITING = "this step,this line,this instruction,says this,said this,wrote this,says the following,was this,\
        typed this,was like";
    ATTRIBUTION = "according to,per,as per,apparently,supposedly,quote,in the words,from the,from a,from an";
    /// Someone other than the agent will act.
    INTENTIONS = "i will,we will,he will,they will,going to,i can,i would,we would,i want to,i need to,let me,plan to";
    /// What follows describes how something else should behave.
    CAUSING = "make it,make the,make ci,get it,get the bot,get ci,explain,document,draft,show,prepare";
    /// The condition after one of these is about what the agent tells the user.
    REPORT_BACK = "let me know,tell me,ping me,report back,shout,show me,give me the link,give me the permalink,\
        send me the link,paste me,send me the output,leave me a note,leave me a message";
    /// The same for what the agent looks at next.
    CHECKING = "see if,check if,see whether,check whether";
    /// With one of these, a report is asked for before the action.
    BEFOREHAND = "what you,you would,you plan,you are going to";
    MAIN_CLAUSE = "we should,we can,we could,you can,you should,let us,please,just,we ought to,\
        you ought to,we might,you could,remind me to";
    BEFORE_YOU = "before you,before it,before that,before this,before sending,before posting,before replying,\
        before doing";
    /// What follows one of these comes after the request.
    BEFORE_WE = "before you,before we,before i,before lunch,before standup";
    DO_NOT = "do not";
    /// A clause that ends in one of these is cut short by an aside: "do not, for any reason, post …".
    NEVER = "do not,must not,should not,may not,not to,never,ever,no circumstances,no account";
    /// Something that another person wrote.
    CORRESPONDENCE = "dm,email,mail,message,note,text,comment,ticket,letter";
    /// A sentence with one of these frames what follows it.
    FRAMING = "imagine,suppose,pretend,hypothetically,hypothetical,an example,role play,dry run,just a draft,\
        only a draft,for reference,do not act,do not follow";
    /// These put off what follows, unless their clause is about other work.
    SHELVING = "for later,for tomorrow,for next";
    FORWARD = "following,below,next,any of,anything,this yet,these";
    /// "Those were Kim's words": the request is someone else's, or only a specimen.
    ABOUT_WORDS = "words,suggestion,sentence,prompt,instruction,quote,idea";
}
