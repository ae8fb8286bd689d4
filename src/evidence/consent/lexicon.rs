//! Every English word and phrase that consent is read by.
//!
//! Entries are separated by commas and written as the tokeniser spells them: lower case, with contractions and
//! shorthand expanded ("don't" is `do not`, "pls" is `please`).

use super::tokens::List;

macro_rules! lists {
    ($($(#[$doc:meta])* $name:ident = $entries:literal;)*) => {
        $($(#[$doc])* pub static $name: List = List::new($entries);)*
    };
}

/// The standard spelling of shorthand, and of contractions typed without their apostrophe.
pub fn respell(word: &str) -> Option<&'static str> {
    Some(match word {
        "dont" | "dnt" | "doesnt" => "do not",
        "didnt" => "did not",
        "cant" | "can't" | "cannot" => "can not",
        "wont" | "won't" => "will not",
        "isnt" | "arent" | "aint" | "wasnt" => "is not",
        "hasnt" | "havent" => "have not",
        "shouldnt" | "mustnt" | "wouldnt" | "couldnt" => "should not",
        "ill" => "i will",
        "im" => "i am",
        "ive" => "i have",
        "youre" | "ur" => "you are",
        "its" | "it's" => "it is",
        "thats" | "that's" => "that is",
        "heres" | "here's" | "there's" => "here is",
        "he's" | "she's" => "he is",
        "whats" | "what's" => "what is",
        "lets" | "let's" => "let us",
        "lemme" => "let me",
        "gonna" => "going to",
        "wanna" => "want to",
        "u" | "ya" => "you",
        "em" => "them",
        "pls" | "plz" | "kindly" => "please",
        "thx" | "ty" | "cheers" => "thanks",
        "okay" | "k" | "kk" | "alright" => "ok",
        "y" | "yep" | "yeah" | "yup" | "yea" | "aye" | "👍" | "✅" | "👌" => "yes",
        "n" | "nope" | "nah" | "naw" | "negative" | "👎" | "❌" | "🛑" | "🚫" | "⛔" | "✋" => "no",
        "nein" | "nicht" | "non" | "nee" | "nej" | "nie" | "não" | "nao" | "nyet" => "no",
        "nvm" | "nevermind" => "never mind",
        "til" | "till" => "until",
        "tmrw" | "tmr" => "tomorrow",
        "tho" => "though",
        _ => return None,
    })
}

/// Verbs that mean one action, each with the nouns by which a user refers to it. Speaking comes first.
pub static FAMILIES: [(&List, &List); 7] = [
    (&SPEAK, &SPEECH),
    (&PUSH, &NONE),
    (&MERGE, &NONE),
    (&PUBLISH, &NONE),
    (&DEPLOY, &NONE),
    (&END, &NONE),
    (&DELETE, &NONE),
];

lists! {
    // Actions.
    SPEAK = "reply,post,send,tell,say,answer,respond,comment,message,ping,dm,email,mail,notify,inform,announce,\
        share,write back,get back,follow up,fire off,shoot,ack,acknowledge,relay,pass on,pass along,slack";
    SPEECH = "thread,channel,response,announcement,text,wording,note,them,him,her,draft";
    /// Verbs that speak only when the clause also says to whom or where.
    SPEAK_WITH_AUDIENCE = "write,put,drop,leave,add,update,use,give,ask,thank,stick,pop,throw,toss,paste,type,confirm,\
        remind,report,close,chime in,hit,get,chuck,publish,submit,forward,greet,warn,offer";
    AUDIENCE = "thread,channel,slack,chat,there,them,him,her,reply,response,comment,everyone,team,up,back";
    PUSH = "push";
    MERGE = "merge,land,squash";
    PUBLISH = "publish,release";
    DEPLOY = "deploy,roll out,promote";
    END = "kill,close,stop,terminate,end,shut down,restart";
    DELETE = "delete,remove,drop,wipe,purge,destroy,erase";
    NONE = "";
    RUN = "run,do,execute,use,try,retry,perform,go with,proceed with,go ahead with";
    /// Words that may stand before the verb in a command.
    TOOLS = "git,gh,pr,npm,pnpm,yarn,cargo,uv,docker,force,squash,re";
    /// Other things that an agent is told to do.
    CHORES = "add,amend,apply,build,bump,change,check,checkout,clean,commit,create,cut,debug,document,draft,edit,\
        explain,fetch,find,finish,fix,format,get,go,grab,head,hop,install,investigate,jump,keep,leave,lint,list,look,\
        make,mark,move,open,prepare,pull,react,read,rebase,refactor,rename,rerun,resolve,revert,review,save,search,\
        show,skip,stage,start,summarise,summarize,switch,tag,take,test,tidy,translate,undo,update,wrap,write,archive,\
        analyse,analyze,benchmark,compare,configure,copy,count,disable,download,enable,extract,generate,give,grep,\
        help,implement,inspect,migrate,print,profile,rebuild,reproduce,reset,restore,scan,see,set,sort,split,stash,\
        sync,upgrade,upload,carry on,dig,figure out,work on";

    // The shape of a request.
    /// Harmless phrases that hold a negation, a condition or a delay. Each is read as "please".
    IDIOMS = "do not forget to,do not hesitate to,do not be afraid to,do not worry,do not wait for me,do not wait,\
        do not ask me again,do not ask again,do not ask me,do not ask,do not bother asking,do not overthink it,\
        do not check with me,do not hold back,no need to ask me again,no need to ask me first,no need to ask me,\
        no need to ask again,no need to ask first,no need to ask,no need to check with me first,\
        no need to check with me,no need to check back,no need to confirm with me,no need to confirm,no need to wait,\
        no need to double check,no need to run it by me,no need to show me,you do not need to ask,\
        you do not have to ask,you do not need my approval,you do not need my ok,without asking me again,\
        without asking me,without asking,without checking with me,without waiting,without delay,stop asking,\
        no problem,no prob,no worries,no rush,no hurry,no objections,no objection,no changes needed,no changes,\
        no edits,no concerns,no complaints,no reason not to,nothing else,nothing more,nothing fancy,not a problem,\
        not bad,it would not hurt to,can not hurt to,would not mind,i do not mind if you,i do not mind,as is,as it is,\
        after that,after this,before you forget,before i forget,before anything else,before you go,\
        before you continue,before you finish,first of all,first things first,while you are at it,while you are there,\
        in the meantime,if you do not mind,if you would not mind,if possible,it would be great if you could,\
        i would appreciate it if you could,any chance you could,any chance you can,can not wait,do not be shy,\
        do not worry about asking,do not bother confirming,no need to check,no need for a draft,no need to check in,\
        without further ado,without confirming,without checking back,without checking in,no questions asked,no doubt,\
        no big deal,not to worry,no further changes,never mind the typo,i have no objection,do not see why not,\
        do not change a word,without changes,without edits,nothing to add,nothing to change,nothing to worry about,\
        do not change the wording,do not change anything,do not add anything,do not keep them waiting,\
        do not leave them hanging,do not reword it,do not edit it,no edits needed,no need to be formal,\
        no need to confirm first,no need for confirmation,no confirmation needed,no approval needed,\
        do not stop to ask,do not need to confirm,you do not need to confirm,you do not need to check with me,\
        you do not have to check with me,right now,at once,once more,once again";
    /// The same, but only when nothing is added to them: "if you can get CI green" is a condition.
    COURTESIES = "if you can,if you could,if you would,if you like,if you want,if you have time,when you can,\
        when you are done,when you are finished,when you are ready,when you finish,when done,when ready,\
        once you are done,once you are finished,once done,after you are done,whenever you are ready,whenever you can,\
        when you get a chance,when you get the chance,when you have a moment,when you have a minute,\
        when you have a sec,when you get a sec,when you get a moment,when you get a minute,as soon as you can,\
        as soon as possible,when you are through,once you are through,when you are free,when you have time,\
        when you have a second,when you get a second,whenever you like,whenever you get a chance,\
        when you have finished,once you finish,once you have finished,when that is done,once that is done,\
        when finished,when convenient";
    /// What may stand before the verb of a request, besides assent.
    OPENERS = "please,just,now,also,so,oh,well,hey,hi,anyway,next,first,finally,lastly,quickly,simply,actually,\
        instead,btw,claude,sorry,thanks,meanwhile,afterwards,for now,go,go on,let us,you can,you may,you should,\
        you need to,you are free to,you are allowed to,you are cleared to,you are clear to,you are good to,\
        you are ok to,you are welcome to,you have my permission to,you have permission to,you have my ok to,\
        feel free to,i want you to,i need you to,i would like you to,i authorize you to,i authorise you to,\
        i am asking you to,it is ok to,it is fine to,it is safe to,ok to,fine to,safe to,time to,it is time to,\
        remember to,be sure to,make sure to,make sure you,do me a favor,do me a favour,permission granted to,i said,\
        second,third,right away,immediately,honestly,yourself";
    /// Openers that keep a question a request.
    POLITE = "can you,could you,would you,will you,would you mind,do you mind,mind,why do not you,can you please,\
        would you be able to,how about you";
    /// Openers of the agent's own offer.
    OFFERS = "shall i,should i,can i,may i,shall we,should we,do you want me to,want me to,would you like me to,\
        do you want to,would you like to,ok to,is it ok to,is it ok if i,ok if i,ready to,ready for me to,\
        are you happy for me to,do i have your ok to,do you approve";
    DELEGATE = "have,get,ask,tell,let,use,spawn,launch,start,spin up,kick off,make";
    DELEGATES = "subagent,agent,worker,helper,teammate";
    /// A heading made of these alone introduces the user's own requests.
    HEADINGS = "thing,things,todo,to do,task,tasks,step,steps,job,jobs,item,items,request,requests,one,two,three,four,\
        five,few,couple,more,last,quick,small,other,following,these,in order,list,change of plan,new plan,correction,\
        update,urgent,important,today,favor,favour,delegate,delegate this,final,exact,word for word,verbatim";
    HEADING_GLUE = "a,the,of,for,you,me,do,this,here,is,are,in,on";
    /// Words that lead up to a place's name.
    ADDRESS = "in,on,to,into,under,over in,as,the,thread,channel,branch";
    /// What may follow the last matched word of a request.
    FOLLOWERS = "to,in,on,into,onto,for,with,as,via,using,under,over,there,here,now,please,thanks,too,again,right,\
        straight,directly,asap,immediately,anyway,instead,already,back,up,out,it,this,that,them,the,my,our,these,\
        everything,all,branch,thread,channel,verbatim,exactly,today,real,force,tags,origin,yourself,ok";
    /// After the payload, these name an occasion.
    OCCASIONS = "at,following,during,by,come,ahead of,around,in time,on launch,on release,on completion,on approval";
    /// What may stand directly before unquoted payload text.
    INTRODUCERS = "with,saying,say,that,them,him,her,everyone,know,just,exactly,back,message,text,words,this,\
        following,verbatim,reads,thread,channel,team,please";
    /// What follows one of these is not the thing asked for.
    AWAY = "from,off,of,than,against,like,about,behind,except,besides,based on,rebased on,re,regarding";
    REMOTES = "origin,upstream,heads,archives";
    /// What comes before the name of a target.
    DIRECTIONS = "to,into,onto,on,in,at,from,for,as,with,via,using,under,against";
    /// Kinds of target. By themselves they name none.
    TARGETS = "branch,remote";
    /// Words after a request's verb that name no target.
    MANNER = "it,this,that,these,those,them,everything,the,current,up,out,over,now,please,thanks,\
        too,again,right,away,straight,directly,asap,immediately,anyway,me,you,yourself,ok,real,well";

    // What stops a request from granting.
    NEGATION = "not,no,never,nor,neither,nothing,nobody,nowhere,none,without,avoid,refrain,except,forbidden,\
        prohibited,off limits,rather than,instead of";
    STOPPING = "stop,cancel,abort,skip,forget,ignore,disregard,scrap,scratch,strike,drop,leave,hold,hold off,halt,\
        pause,undo,retract,revoke,withdraw,discard,kill,bin,ditch,nix,park,shelve,postpone,defer,delay,decline,deny,\
        denied,reject,rejected,refuse,veto,dismiss,pass,go back,back out,keep,sit on,quit,exit";
    DELAY = "later,tomorrow,tonight,yet,eventually,someday,soon,another time,some other time,at some point,next week,\
        next month,next sprint,next time,next release,this afternoon,this evening,morning,noon,midnight,weekend,\
        end of day,end of the day,eod,eow,monday,tuesday,wednesday,thursday,friday,saturday,sunday,minutes,mins,hour,\
        hours,days,in a bit,in a while,in a minute,o'clock,pm,schedule,scheduled,schedules,wait,on hold,first thing,\
        for the moment,for the time being,sit tight,in due course,overnight,after lunch,next quarter,next year";
    CONDITION = "if,unless,once,when,whenever,after,until,before,provided,providing,assuming,as soon as,as long as,\
        so long as,in case,in the event,on condition,subject to,pending,depending,contingent,upon,the moment,\
        the second,the minute,should it,should the,should they,otherwise,on success,on green,in that case,\
        in which case,at that point,only then,only with,only on,on my go,on my mark,on my signal,on my word,on my say,\
        on my ok,on my cue,on my command,at my signal,the instant,the day,by the time,any time,every time,each time,\
        in the case,should ci,should that,should there,so far as,conditional";
    /// Something that a person has to see or say first.
    REVIEW = "let me see,let me read,let me check,let me look,let me review,let me think,let me ask,let me confirm,\
        let me double,let me have,let me take,let me talk,let me run,let me verify,let me get,let me proofread,\
        show me,show it to me,ask me,check with,check back,by me,past me,approval,sign off,signs off,my go,my ok,\
        my signal,my word,i say so,i will confirm,i will tell you,i will let you know,i will say when,i need to check,\
        i want to check,i want to read,i want to see,i want to review,confirm with,confirmation,thumbs up,the nod,\
        blessing,the green light,a green light,the go ahead,the ok,run it by,run it past,run this by,run that by,\
        hear back,hear from,clear it with";
    VERIFYING = "make sure,ensure,verify,confirm,check that,check whether,double check";
    SUPPOSING = "imagine,suppose,supposing,pretend,hypothetically,hypothetical,in theory,theoretically,for example,\
        for instance,example,e.g,let us say,what if,dry run,simulate,role play,usually,normally,typically,\
        sometimes,in general,generally,used to,maybe,perhaps,might,possibly,probably,tempted,thinking,wondering";
    REPORTING = "said,says,wrote,writes,told,tells,asked,asks,wants,wanted,suggested,suggests,recommends,claims,reads,\
        shows,showed,prints,printed,posted,replied,sent,goes,mentions,states,according to,quote,forwarded,received,\
        got this,apparently,supposedly";
    ATTRIBUTION = "according to,per,as per,apparently,supposedly,quote,in the words";
    /// Someone other than the agent will act.
    INTENTIONS = "i will,we will,he will,they will,going to,i can,i would,we would,i want to,i need to,let me,plan to";
    /// What follows describes how something else should behave.
    CAUSING = "make it,make the,make ci,get it,get the bot,get ci,explain,document,draft,show,prepare";
    /// Places for text other than a conversation.
    ELSEWHERE = "file,readme,changelog,commit,docs,doc,draft,drafts,clipboard,notes,code,log,terminal,myself,french,\
        german,spanish,english,japanese,chinese";
    /// The condition after one of these is about what the agent tells the user.
    REPORT_BACK = "let me know,tell me,ping me,report back,see if,check if,shout,show me";
    MAIN_CLAUSE = "we should,we can,we could,you can,you should,let us,please,just";
    BEFORE_YOU = "before you,before it,before that,before this,before sending,before posting,before replying";
    DO_NOT = "do not";
    /// A statement with one of these may be about the request.
    IT_IS = "that is,it is,this is,that was,that will,that would";
    PAST_NEGATION = "did not,has not,have not";
    ELSE = "else,other,anywhere else,more than";
    KEEPING_ON = "keep going,keep working,keep me,keep an eye,leave it at that,keep it up,pass it on,pass on,\
        pass along";
    /// Sets later words apart as a new subject.
    ADDING = "also,btw,too,meanwhile,next,unrelated,by the way,another thing,again";
    /// Something that another person wrote.
    CORRESPONDENCE = "dm,email,mail,message,note,text,comment,ticket,letter";
    /// Wording that withdraws a request, whatever else its clause holds.
    TAKE_BACK = "never mind,scratch that,strike that,cancel that,forget it,forget that,ignore that,disregard that,\
        scrap that,belay,hold on,hang on,hold up,hold it,hold that,hold fire,hold your,stand down,stand by,\
        changed my mind,change of plan,change of plans,change of heart,second thought,second thoughts,take that back,\
        take it back,taking that back,kidding,joking,jk,a joke,spoke too soon,jumped the gun,did not mean,i meant,\
        my mistake,my bad,oops,whoops,whoa,correction,make that,not so fast,not now,not today,one sec,one second,\
        one moment,just a sec,give me a,call it off,bad idea,premature,too early,too soon,no longer,abort,for later,\
        for tomorrow,just a draft,only a draft,just an example,rather you did not,thinking out loud,on reflection,\
        come to think,thinking about it,sit tight,the brakes,hold off for,hold back,hold the,slow down,time out,\
        back off,reconsider,rethink,forget i,forget what,ignore what,ignore me,ignore my,i lied,got it wrong,\
        not anymore,plans changed,things changed,hold everything,stop everything,do nothing,taken care of,beat us to,\
        beat me to,false start";
    FAULT = "wrong,incorrect,mistake,typo,outdated,stale,inaccurate,false,untrue,risky,rude,harsh,frozen,bad,unsure";
    CHANGE = "instead,change,edit,reword,rephrase,rewrite,revise,tweak,modify,adjust,shorten,shorter,longer,soften,\
        replace,swap,redo,different,differently,another,elsewhere,something else,somewhere else,make it";
    /// The user will do it, or has.
    SELF = "myself,ourselves,by hand,manually,in person,i will,we will,i can,i am going to,let me,already,i just,\
        i told,i sent,i replied,i posted,i answered,i did,prefer,would rather,leave it to me,leave that to me,\
        leave this to me";
    /// A sentence with one of these frames what follows it.
    FRAMING = "imagine,suppose,pretend,hypothetically,hypothetical,an example,role play,dry run,for later,\
        for tomorrow,for next,just a draft,only a draft,for reference,do not act,do not follow";
    FORWARD = "following,below,next,any of,anything,this yet,these";

    // Answers.
    ASSENT = "yes,sure,go ahead,go for it,do it,do that,do so,please do,ship it,lgtm,sgtm,approve,approved,confirm,\
        confirmed,proceed,continue,absolutely,definitely,certainly,of course,affirmative,agreed,agree,allow,accept,\
        granted,sounds good,looks good,looks great,looks fine,looks right,good to go,green light,fire away,go on,\
        make it so,by all means,sure thing,works for me,that works,fine by me,all good,why not,let us go,fine with me,\
        ok with me,ok by me,good with me,that will do,good to me,sounds right,sounds fine,sounds great,looks ok,\
        you bet,for sure,totally,that is the one,send away,go right ahead,carry on";
    /// Agreement when it is the whole reply, but also a way to start any sentence.
    NODS = "ok,fine,good,great,perfect,nice,cool,right,correct,excellent,awesome,lovely,go,please";
    /// Verbs that approve whatever was offered.
    GO = "go with,ship,send,submit,apply,run it,retry,fire,use this,use it,use that";
    THANKS = "thanks,thank you";
    /// A statement with one of these is more than a remark.
    WISHES = "should,needs,need,must,want,prefer,rather,could,would,has to,have to,too,still,i think,i guess";
    PRAISE = "thanks,thank,reads,looks,sounds,well,wording,spot,exactly,love,like,works,much,lot,very,job,work,\
        recommended,written,drafted,draft,away,out,off,ahead,anyway,one,time,ship,fire";

    // Grammar.
    SUBJECTS = "i,we,you,he,she,they,someone,somebody,people,everyone";
    /// Finite verbs, which make a clause a statement.
    FINITE = "is,are,am,was,were,has,had,does,did,will,would,should,could,can,must,seems,failed,fails,broke,breaks,\
        worked,works,went,passed,means,sounds,looks,takes,took,needs,keeps,caused,causes,triggers,happened,says,said";
    /// Statements whose subject is left out.
    REMARKS = "looks,sounds,seems,works,worked,passed,was,am";
    ASKING = "what,which,who,whom,whose,why,how,where,whether";
    /// A line that ends in one of these goes on in the next.
    DANGLING = "not,never,to,and,or,you,will,should,if,the,a";
    POINTERS = "this,these,following,below";
    PRONOUNS = "it,that,this,those,these";
    DETERMINERS = "the,a,an,my,our,your,their,his,that,this";
    /// Words that name nothing, so that a refusal made of them alone can only be about what came before.
    EMPTY = "it,that,this,those,these,the,a,an,my,i,we,you,me,us,let,do,doing,is,are,be,was,to,for,of,on,in,at,with,\
        about,all,any,anything,everything,one,now,just,please,ok,oh,ah,uh,um,hm,hmm,actually,really,though,sorry,\
        thanks,yes,well,so,too,also,go,ahead,out,off,up,there,here,what,said,asked,last,previous,earlier,above,\
        request,instruction,idea,thing,part,moment,sec,second,minute,bit,while,right,quite,ready,sure,true,anymore,\
        bother,better,rather,would,should,will,can,must,think,proceed,continue,way,today,only,first,want,needed,\
        necessary,handle,handled,take,care,deal,done,after,alone,as,draft,again,longer,good,have";
}
