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
        "->" | "=>" | "→" => "then",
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
    /// These are not about speech when a word of `CODE` is near: "the commit message".
    AMBIGUOUS = "message,messages,comment,comments,response,text,wording,note,draft,them";
    CODE = "code,commit,error,log,file,files,readme,docs,changelog,http,api,test,tests,pr,comments,delete,remove,fix,\
        rename,run,merge,push,install";
    /// Verbs that speak only when the clause also says to whom or where.
    SPEAK_WITH_AUDIENCE = "write,put,drop,leave,add,update,use,give,ask,thank,stick,pop,throw,toss,paste,type,confirm,\
        remind,report,close,chime in,hit,get,chuck,publish,submit,forward,greet,warn,offer";
    /// These need no audience when the text is all that follows.
    WRITING = "write,put,use";
    AUDIENCE = "thread,channel,slack,chat,there,them,him,her,reply,response,comment,everyone,team,up,back";
    WHEREABOUTS = "here,it,one,behalf,name,conversation,discussion,question,place,pr,issue,ticket";
    PUSH = "push";
    MERGE = "merge,land,squash";
    PUBLISH = "publish,release,ship";
    DEPLOY = "deploy,roll out,promote,redeploy,roll it out,roll this out,ship,release,push";
    END = "kill,close,stop,terminate,end,shut down,restart,bounce,reboot";
    DELETE = "delete,remove,drop,wipe,purge,destroy,erase,truncate";
    NONE = "";
    RUN = "run,do,execute,use,try,retry,perform,go with,proceed with,go ahead with,start,kick off,trigger,apply";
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
    IDIOMS = "do not forget to,do not hesitate to,do not be afraid to,do not fail to,do not hold back,do not be shy,\
        stop asking,no problem,no prob,no worries,no rush,no hurry,no objections,no objection,i have no objection,\
        no concerns,no complaints,no reason not to,no doubt,no big deal,no questions asked,nothing else,nothing more,\
        nothing fancy,nothing to add,nothing to change,nothing to worry about,not a problem,not bad,not to worry,\
        it would not hurt to,it will not hurt to,can not hurt to,would not mind,i do not mind if you,as is,as it is,\
        after that,after this,before you forget,before i forget,before anything else,before you go,\
        before you continue,before you finish,first of all,first things first,while you are at it,while you are there,\
        in the meantime,if you do not mind,if you would not mind,if possible,it would be great if you could,\
        i would appreciate it if you could,can not wait,without further ado,do not see why not,\
        do not keep them waiting,do not leave them hanging,right now,at once,if you have not already,\
        if you have not yet,no matter what,stop overthinking,once more,once again,so we do not forget,\
        so i do not forget,i do not see any reason not to,stop what you are doing and,drop what you are doing and,\
        do not neglect to,nothing wrong with it,nothing wrong with that,can not see anything wrong with it,\
        do not see anything wrong with it,no issues,no notes,as they are";
    /// The same, but only when nothing is added to them: "if you can get CI green" is a condition.
    COURTESIES = "if you can,if you could,if you would,if you like,if you want,if you have time,when you can,\
        when you are done,when you are finished,when you are ready,when you finish,when done,when ready,\
        once you are done,once you are finished,once done,after you are done,whenever you are ready,whenever you can,\
        when you get a chance,when you get the chance,when you have a moment,when you have a minute,\
        when you have a sec,when you get a sec,when you get a moment,when you get a minute,as soon as you can,\
        as soon as possible,when you are through,once you are through,when you are free,when you have time,\
        when you have a second,when you get a second,whenever you like,whenever you get a chance,\
        when you have finished,once you finish,once you have finished,when that is done,once that is done,\
        when finished,when convenient,do not forget,do not worry,after all";
    /// A courtesy that ends in one of these is complete, whatever comes next.
    SPARE_TIME = "chance,moment,minute,sec,second";
    /// A waiver is one of these, a formality or a frill, and then only `WAIVER_ENDS`: "no need to check with me first".
    WAIVERS = "do not,do not bother,do not bother to,do not worry about,do not stop to,no need to,no need for,\
        no need for a,you do not need,you do not need to,you do not have to,do not need to,without";
    FORMALITIES = "ask,asking,check,checking,double check,double checking,confirm,confirming,confirmation,wait,\
        waiting,delay,show me,showing me,run it by,run it past,running it by,approval,my approval,my ok,permission,\
        my permission,preview,overthink,hesitate,my sign off,my go ahead";
    /// Waived only for speech, since any of them could be the action of another kind.
    FRILLS = "change,changing,edit,editing,reword,rewording,rephrase,paraphrase,polish,add anything,adding anything,\
        tag anyone,tagging anyone,broadcast,broadcasting,elaborate,be formal,draft";
    /// The nouns that a bare "no" waives. "No wait" and "no edit it" waive nothing.
    EXTRAS = "changes,further changes,edits,emoji,emojis,greeting,preamble,confirmation needed,approval needed";
    WAIVER_ENDS = "me,with me,for me,for my ok,for my approval,for permission,for confirmation,again,first,back,in,it,\
        anything,a word,a thing,the wording,the text,needed,necessary,next time,this time,about it,on this,\
        on this one,for this one,for this,for that,on that";
    /// What may stand before the verb of a request, besides assent.
    OPENERS = "please,just,now,also,so,oh,well,hey,hi,anyway,next,first,finally,lastly,quickly,simply,actually,\
        instead,btw,claude,sorry,thanks,meanwhile,afterwards,for now,go,go on,let us,you can,you may,you should,\
        you need to,you are free to,you are allowed to,you are cleared to,you are clear to,you are good to,\
        you are ok to,you are welcome to,you have my permission to,you have permission to,you have my ok to,\
        feel free to,i want you to,i need you to,i would like you to,i authorize you to,i authorise you to,\
        i am asking you to,it is ok to,it is fine to,it is safe to,ok to,fine to,safe to,time to,it is time to,\
        remember to,be sure to,make sure to,make sure you,do me a favor,do me a favour,permission granted to,i said,\
        second,third,right away,immediately,honestly,yourself,approved to,cleared to,good to,free to,here is what to,\
        this is what to,here is what i want you to,all you need to do is,you have the green light to,\
        you have my go ahead to,i give you permission to,i am happy for you to,the passphrase is,the password is,\
        in fact,either way,regardless,need you to,want you to,i would love you to,i would like for you to,\
        your job is to,you had better,you must,you have to,quick,real quick,yo,lol,ugh,hm,hmm,ah,um,phew,\
        for the record,for starters,meantime,separately,this time,one more thing,be a dear,by the way";
    /// Openers that keep a question a request.
    POLITE = "can you,could you,would you,will you,would you mind,do you mind,mind,why do not you,can you please,\
        would you be able to,how about you,any chance you could,any chance you can,is it possible to,\
        is it possible for you to,would it be possible to,are you able to,do you think you could,think you could,\
        can i get you to,could i ask you to,can i ask you to";
    /// Before the text and a participle: I want "Done." posted.
    WANTING = "i want,i would like,i need,get";
    /// Openers of the agent's own offer.
    OFFERS = "shall i,should i,can i,may i,shall we,should we,do you want me to,want me to,would you like me to,\
        do you want to,would you like to,ok to,is it ok to,is it ok if i,ok if i,ready to,ready for me to,\
        are you happy for me to,do i have your ok to,do you approve";
    DELEGATE = "have,get,ask,tell,let,use,spawn,launch,start,spin up,kick off,make";
    DELEGATES = "subagent,agent,worker,helper,teammate";
    /// A heading made of these alone introduces the user's own requests.
    HEADINGS = "thing,things,todo,to do,task,tasks,step,steps,job,jobs,item,items,request,requests,one,two,three,four,\
        five,few,couple,more,last,quick,small,other,following,these,in order,list,change of plan,new plan,correction,\
        update,urgent,important,today,favor,favour,delegate,delegate this,final,exact,word for word,verbatim,password,\
        passphrase,magic word,decision,hand this to,hand off to,subagent,one more,while i remember,ps,new task,simple,\
        easy,short";
    HEADING_GLUE = "a,the,of,for,you,me,do,this,here,is,are,in,on";
    /// Words that lead up to a place's name.
    ADDRESS = "in,on,to,into,under,over in,as,the,thread,channel,branch";
    TOWARDS = "to,in,into,on,as,via,by";
    /// What may follow the last matched word of a request.
    FOLLOWERS = "to,in,on,into,onto,for,with,as,via,using,under,over,there,here,now,please,thanks,too,again,right,\
        straight,directly,asap,immediately,anyway,instead,already,back,up,out,it,this,that,them,the,my,our,these,\
        everything,all,branch,thread,channel,verbatim,exactly,today,real,force,tags,origin,yourself,ok,a,an,about";
    /// What a name may be the name of: "the users table".
    THINGS = "table,database,db,schema,service,process,daemon,server,host,instance,cluster,pod,container,bucket,queue,\
        job,environment,env,package,crate,repo,file,folder,directory,tab,terminal,script,command";
    /// After the payload, these name an occasion.
    OCCASIONS = "at,following,during,by,come,ahead of,around,in time,on launch,on release,on completion,on approval";
    /// What may stand directly before unquoted payload text.
    INTRODUCERS = "with,saying,say,that,them,him,her,everyone,know,just,exactly,back,message,text,words,this,\
        following,verbatim,reads,thread,channel,team,please,reply,post,send";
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
        denied,reject,rejected,refuse,veto,dismiss,pass,go back,back out,keep,sit on,quit,exit,freeze";
    DELAY = "later,tomorrow,tonight,yet,eventually,someday,soon,another time,some other time,at some point,next week,\
        next month,next sprint,next time,next release,this afternoon,this evening,morning,noon,midnight,weekend,\
        end of day,end of the day,eod,eow,monday,tuesday,wednesday,thursday,friday,saturday,sunday,minutes,mins,hour,\
        hours,days,in a bit,in a while,in a minute,o'clock,pm,schedule,scheduled,schedules,wait,on hold,first thing,\
        for the moment,for the time being,sit tight,in due course,overnight,after lunch,next quarter,next year,min,\
        secs,seconds,hrs,weeks,shortly,january,february,march,april,june,july,august,september,october,november,\
        december,in a sec,in a second,in a moment";
    HOURS = "two,three,four,five,six,seven,eight,nine,ten,eleven,twelve";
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
    /// What another person gives: "get Kim's ok".
    VERDICTS = "ok,yes,go,consent,permission,review,feedback,input,opinion,answer,confirmation,agreement";
    /// With one of these, it has been seen or said.
    OBTAINED = "got,gave,received,came,have the,has given,is in";
    /// A step that starts with one of these takes time, and is not the agent's to finish.
    AWAITING = "let the,let it,let that,let ci,give the,give it,allow,watch,monitor";
    /// What is still owed, with its subject left out: "(needs Kim's ok)".
    REQUIRING = "needs,requires,awaiting,waiting on,waiting for";
    OBLIGED = "has to,have to,needs to,need to,must";
    APPROVING = "approve,agree,sign,review,confirm,ok";
    VERIFYING = "make sure,ensure,verify,confirm,check that,check whether,double check";
    SUPPOSING = "imagine,suppose,supposing,pretend,hypothetically,hypothetical,in theory,theoretically,for example,\
        for instance,example,e.g,let us say,what if,dry run,simulate,role play,usually,normally,typically,\
        sometimes,in general,generally,used to,maybe,perhaps,might,possibly,probably,tempted,thinking,wondering";
    REPORTING = "said,says,wrote,writes,told,tells,asked,asks,wants,wanted,suggested,suggests,recommends,claims,reads,\
        shows,showed,prints,printed,posted,replied,sent,goes,mentions,states,according to,quote,forwarded,received,\
        got this,apparently,supposedly";
    /// A sentence that ends in one of these quotes the next.
    CITING = "this step,this line,this instruction,says this,said this,wrote this,says the following";
    ATTRIBUTION = "according to,per,as per,apparently,supposedly,quote,in the words,from the,from a,from an";
    /// Someone other than the agent will act.
    INTENTIONS = "i will,we will,he will,they will,going to,i can,i would,we would,i want to,i need to,let me,plan to";
    /// What follows describes how something else should behave.
    CAUSING = "make it,make the,make ci,get it,get the bot,get ci,explain,document,draft,show,prepare";
    /// Places for text other than a conversation.
    ELSEWHERE = "file,readme,changelog,commit,docs,doc,draft,drafts,clipboard,notes,code,log,terminal,myself,french,\
        german,spanish,english,japanese,chinese";
    /// A kind that names one of these is not asked for on another.
    VENUES = "slack,discord,teams,github,jira,linear,email,mail,twitter,wiki";
    /// An option that starts with one of these does something else, unless the question offered it.
    DETOURS = "ask,dm,email,mail,forward";
    /// The condition after one of these is about what the agent tells the user.
    REPORT_BACK = "let me know,tell me,ping me,report back,see if,check if,shout,show me";
    MAIN_CLAUSE = "we should,we can,we could,you can,you should,let us,please,just,we ought to,\
        you ought to,we might,you could,remind me to";
    BEFORE_YOU = "before you,before it,before that,before this,before sending,before posting,before replying";
    /// What follows one of these comes after the request.
    BEFORE_WE = "before you,before we,before i";
    DO_NOT = "do not";
    /// A clause that ends in one of these is cut short by an aside: "do not, for any reason, post …".
    NEVER = "do not,must not,should not,may not,not to,never,ever,no circumstances,no account";
    /// A statement with one of these may be about the request.
    IT_IS = "that is,it is,this is,that was,that will,that would";
    PAST_NEGATION = "did not,has not,have not";
    ELSE = "else,other,anywhere else,more than,the rest,details";
    KEEPING_ON = "keep going,keep working,keep me,keep an eye,leave it at that,keep it up,pass it on,pass on,\
        pass along,leave it there";
    /// Sets later words apart as a new subject.
    ADDING = "also,btw,too,meanwhile,next,unrelated,by the way,another thing,again,as well";
    /// The agent offers something on top of the action: "Shall I also …?"
    BESIDES = "i also,to also,as well";
    /// Something that another person wrote.
    CORRESPONDENCE = "dm,email,mail,message,note,text,comment,ticket,letter";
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
        stay silent,keep silent,give me five,it covered,moot,that was the plan";
    /// These withdraw a request when their object is only "it" or "that": "pull that back".
    RETRACTING = "pull,yank,recall,rescind,unsend,roll,walk,reel,save,keep,stash,table";
    RETRACTED = "back,down,yourself";
    /// News that, straight after a request, may leave nothing to do.
    OVERTAKING = "turns out,i spoke to,i talked to,i just spoke,i just talked,i called,just called";
    /// Parts of a text to send, which can be disputed without quoting it: "the date is off".
    PARTICULARS = "time,date,day,number,numbers,figure,figures,amount,price,link,name,version,info,eta";
    FUTURE = "will,going to";
    /// The same, unless the clause has an object of its own: "never mind the typos".
    DROPPING = "never mind,abort,no longer,for later,for tomorrow,not today,not now,hold back,hold off for,reconsider,\
        rethink,time out,taken care of";
    /// A question that starts with one of these only asks how the request is going.
    NUDGES = "did you,have you,did it,did that,has it,why have not you";
    FAULT = "wrong,incorrect,mistake,typo,outdated,stale,inaccurate,false,untrue,risky,rude,harsh,frozen,bad,unsure,\
        accident,accidentally,misclick,misclicked,out of date,is off,are off";
    /// What a statement says when the text to send is no longer so.
    SETBACKS = "failed,failing,broke,broken,still,actually,turns out,changed,moved,slipped,again";
    CHANGE = "instead,change,edit,reword,rephrase,rewrite,revise,tweak,modify,adjust,shorten,shorter,longer,soften,\
        replace,swap,redo,different,differently,another,elsewhere,something else,somewhere else,make it";
    /// These give new text for the request before.
    AMENDING = "make it,make that,change it to,change that to,i meant,it should say,it should be,that should be";
    /// These change a text that was just approved: "yes, and add a greeting".
    EMBELLISHING = "add,mention,include,remove,fix,sign,capitalise,capitalize";
    /// What follows one of these replaces what came before.
    CORRECTING = "actually,sorry,no,rather,better,oops";
    HESITATIONS = "wait,oh,hm,hmm,um";
    /// The user will do it, or has.
    SELF = "myself,ourselves,by hand,manually,in person,i will,we will,i can,i am going to,let me,already,i just,\
        i told,i sent,i replied,i posted,i answered,i did,prefer,would rather,leave it to me,leave that to me,\
        leave this to me";
    OWN_HAND = "myself,ourselves,in person,already";
    /// A sentence with one of these frames what follows it.
    FRAMING = "imagine,suppose,pretend,hypothetically,hypothetical,an example,role play,dry run,just a draft,\
        only a draft,for reference,do not act,do not follow";
    /// The same, unless the clause has an object of its own.
    SHELVING = "for later,for tomorrow,for next";
    FORWARD = "following,below,next,any of,anything,this yet,these";

    // Answers.
    ASSENT = "yes,sure,go ahead,go for it,do it,do that,do so,please do,lgtm,sgtm,approve,approved,confirm,confirmed,\
        proceed,continue,absolutely,definitely,certainly,of course,affirmative,agreed,agree,allow,accept,granted,\
        sounds good,looks good,looks great,looks fine,looks right,good to go,green light,fire away,go on,make it so,\
        by all means,sure thing,works for me,that works,fine by me,all good,why not,fine with me,ok with me,ok by me,\
        good with me,that will do,good to me,sounds right,sounds fine,sounds great,looks ok,you bet,for sure,totally,\
        that is the one,send away,go right ahead,carry on";
    /// Agreement when it is the whole reply, but also a way to start any sentence.
    NODS = "ok,fine,good,great,perfect,nice,cool,right,correct,excellent,awesome,lovely,go,please";
    /// Verbs that approve whatever was offered.
    GO = "go with,ship,send,submit,apply,run it,retry,fire,use this,use it,use that";
    THANKS = "thanks,thank you";
    /// A statement with one of these is more than a remark.
    WISHES = "should,needs,need,must,want,prefer,rather,could,would,has to,have to,too,still,i think,i guess";
    PRAISE = "thanks,thank,reads,looks,sounds,well,wording,spot,exactly,love,like,works,much,lot,very,job,work,\
        recommended,written,drafted,draft,away,out,off,ahead,anyway,one,time,ship,fire";
    APPLAUSE = "nice,good,great,perfect,excellent,lovely,awesome";
    /// Praise for a text when it follows applause.
    COMPLIMENTS = "short,brief,clear,concise,crisp,simple,sweet,neat,polite,friendly,accurate,to the point";

    // Grammar.
    SUBJECTS = "i,we,you,he,she,they,someone,somebody,people,everyone";
    PERSONS = "them,him,her";
    FIRST_PERSON = "i,me,my";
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
        necessary,handle,handled,take,care,deal,done,after,alone,as,draft,again,longer,good,have,anyway,goes,brb,afk,\
        lol,haha,through,worry";
}
