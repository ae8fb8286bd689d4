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
        "jsut" | "jus" => "just",
        "cna" => "can",
        "msg" => "message",
        "teh" => "the",
        "+" | "&" => "and",
        "ahed" => "ahead",
        "ot" => "to",
        "plase" | "pleae" | "pelase" | "plese" | "pleas" | "plaese" | "pleaes" => "please",
        "subagnet" | "subagents" => "subagent",
        "hes" | "shes" => "he is",
        "theyre" => "they are",
        "->" | "=>" | "→" => "then",
        _ => return None,
    })
}

/// Verbs that mean one action, each with the nouns by which a user refers to it. Speaking comes first.
pub static FAMILIES: [(&List, &List); 7] = [
    (&SPEAK, &SPEECH),
    (&PUSH, &PUSHED_TO),
    (&MERGE, &NONE),
    (&PUBLISH, &NONE),
    (&DEPLOY, &NONE),
    (&END, &NONE),
    (&DELETE, &NONE),
];

lists! {
    // Actions.
    SPEAK = "reply,post,send,tell,say,answer,respond,comment,message,ping,dm,email,mail,notify,inform,announce,share,\
        write back,get back,fire off,shoot,ack,acknowledge,relay,pass on,pass along,slack,chime in,deliver,resend,\
        repost,blast,convey,weigh in,get word,reach out,shoot back,fire back,revert back,ping back,hit back,hit reply,\
        pass this along,hit them back,hit him back,hit her back,follow up";
    SPEECH = "thread,channel,response,announcement,text,wording,note,them,him,her,draft,the update,status update,\
        the talking,comms,goes out,that line";
    /// These are not about speech when a word of `CODE` is near: "the commit message".
    AMBIGUOUS = "message,messages,comment,comments,response,text,wording,note,draft,them";
    /// These only start like an action.
    COMPOUNDS = "post mortem,post deploy,post merge,post release,message queue,message broker";
    CODE = "code,commit,error,log,file,files,readme,docs,changelog,http,api,test,tests,pr,comments,delete,remove,fix,\
        rename,run,merge,push,install,review,release";
    /// Verbs that speak only when the clause also says to whom or where.
    SPEAK_WITH_AUDIENCE = "write,put,drop,leave,add,update,use,give,ask,thank,stick,pop,throw,toss,paste,type,confirm,\
        remind,report,close,hit,get,chuck,publish,submit,forward,greet,warn,offer,fire,pass,plop,lob,slap,dump,enter,\
        bang out,shove,mention,nudge,alert,brief,reassure,assure,advise,broadcast,slip,follow it,follow that";
    /// These need no audience when the text is all that follows.
    WRITING = "write,put,use";
    /// The name after one of these is not a person's.
    FILING = "add,update,use,close,paste,publish,submit,get,enter,dump,put,leave,type,stick";
    AUDIENCE = "thread,channel,slack,chat,there,them,him,her,reply,response,comment,everyone,team,up,back,message,\
        question";
    WHEREABOUTS = "here,it,one,behalf,name,conversation,discussion,question,place,pr,issue,ticket,loop,along,verbatim,\
        bottom";
    PUSH = "push";
    PUSHED_TO = "origin,remote,upstream,fork,target,destination";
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
        sync,upgrade,upload,carry on,dig,figure out,work on,ignore,hand,delegate,spawn,launch,spin up";
    /// Chores that cannot be a way to change or withdraw a text, whatever their object.
    ROUTINE = "look,read,find,search,explain,list,open,run,rerun,implement,install,rename,restart,work on,start on,\
        move on to,summarise,summarize,count,profile,analyse,analyze,clean,tidy";
    /// What to do about a thing that may come up, as in "if lint complains, ignore it".
    REMEDIES = "ignore,fix,kill,restart,rerun,deal with,look into,investigate,bump";
    /// What a developer talks about. A clause with one of these has a subject of its own. Plurals count too.
    WORK = "test,suite,e2e,unit,spec,fixture,snapshot,coverage,benchmark,lint,linter,formatter,formatting,warning,\
        build,ci,pipeline,workflow,job,cron,runner,branch,branches,commit,rebase,merge,push,pr,diff,tag,repo,git,main,\
        master,worktree,conflict,stash,version,bump,release,upgrade,dependency,dependencies,deps,lockfile,package,\
        library,module,import,crate,code,codebase,function,method,class,variable,helper,regex,script,file,folder,\
        directory,path,config,setting,env,flag,docstring,comment,todo,refactor,refactoring,rename,cleanup,feature,\
        spike,docs,documentation,readme,changelog,wiki,runbook,postmortem,rfc,ticket,issue,jira,backlog,roadmap,\
        sprint,server,service,container,docker,dockerfile,image,cluster,pod,host,port,process,watcher,daemon,worker,\
        queue,cache,db,database,table,column,index,schema,migration,query,sql,postgres,redis,bucket,region,terraform,\
        infra,staging,deploy,api,endpoint,url,webhook,frontend,backend,ui,css,page,button,modal,component,navbar,\
        sidebar,tooltip,logo,app,client,parser,auth,login,token,cert,log,logging,metric,dashboard,alert,trace,\
        traceback,bug,flake,cpu,memory,disk,bundle,sudo,npm,pnpm,yarn,node,python,rust,typescript,mypy,eslint,\
        prettier,makefile,yaml,json,profile,reminder,summary,summaries,debug,network,connection,threshold,template,\
        hook,tab,terminal,editor,backfill,backup,profiler,tunnel,nginx,sqlite,mysql,mongo,kafka,rabbitmq,\
        elasticsearch,kubernetes,k8s,kubectl,helm,aws,gcp,azure,s3,lambda,grafana,sentry,datadog,prometheus,jenkins,\
        vite,webpack,jest,pytest,cargo,gradle,maven,java,golang,ruby,php,html,graphql,grpc,ssl,tls,dns,proxy,vm,\
        sandbox,emulator,simulator,debugger,breakpoint,compiler,compile,typecheck,install,audit,scan,rollout,canary,\
        shard,replica,volume,node_modules,venv,virtualenv,gitignore,submodule,fork,remote,origin,upstream,hash,sha,\
        handler,controller,route,router,middleware,widget,field,layout,theme,font,icon,badge,asset,mock,stub,seed,\
        assertion,exception,stack,timeout,interface,struct,enum,type,param,parameter,argument,constant,tabs,\
        indentation,whitespace,license,licence,architecture,notebook,dataset,csv,xml,markdown,linux,windows,macos,ios,\
        android,browser,chrome,safari,firefox,plugin,extension,sdk,cli,framework,generated,exporter,importer,\
        scheduler,crawler,indexer,scraper,footer,mortem";
    /// A clause with one of these is about the user's day.
    SMALL_TALK = "lunch,coffee,brb,afk,heading,my desk,a meeting,meeting in,wifi,vpn,my cat,my dog,keyboard,my phone,\
        the typos,be back,back in,i am out,i am off,nice work,good work,good job,great job,appreciate,weather,\
        headache,tired,sleep,commute,keep going,any luck,still there,wrap up,that is all,back now,flight,time is it,\
        two more things,more things,the dog,stepping,grabbing,going for,a walk,dentist,gym,glad,so happy,relieved,\
        haha,hah,love,lifesaver,classic,hope,good timing,says hi,says thanks,take your time,one less thing,at last,\
        eaten,battery,charger,what a day,what a week,long day,long week,snack,dinner,tea,kids,headphones,back later,\
        back soon,i am back,sandwich,sorry for,thrilled,just curious,the sooner the better,any day now";

    // The shape of a request.
    /// Harmless phrases that hold a negation, a condition or a delay. Each is read as "please".
    IDIOMS = "do not forget to,do not hesitate to,do not be afraid to,do not fail to,do not hold back,do not be shy,\
        stop asking,no problem,no prob,no worries,no rush,no hurry,no objections,no objection,i have no objection,\
        no concerns,no complaints,no reason not to,no doubt,no big deal,no questions asked,nothing else,nothing more,\
        nothing fancy,nothing to add,nothing to change,nothing to worry about,not a problem,not bad,not to worry,\
        it would not hurt to,it will not hurt to,can not hurt to,i do not mind if you,as is,as it is,\
        before you forget,before i forget,before anything else,before you go,before you continue,before you finish,\
        first of all,first things first,while you are at it,while you are there,in the meantime,if you do not mind,\
        if you would not mind,if possible,it would be great if you could,i would appreciate it if you could,\
        can not wait,without further ado,do not see why not,right now,at once,if you have not already,\
        if you have not yet,no matter what,stop overthinking,once more,once again,so we do not forget,\
        so i do not forget,i do not see any reason not to,stop what you are doing and,drop what you are doing and,\
        do not neglect to,nothing wrong with it,nothing wrong with that,can not see anything wrong with it,\
        do not see anything wrong with it,no issues,no notes,as they are,i would be grateful if you could,\
        i would be grateful if you would,i would appreciate if you could,i was wondering if you could,\
        i wonder if you could,it would help if you could,it would be nice if you could,\
        it would be awesome if you could,it would be great if you would,i would love it if you could,\
        if it is not too much trouble,if you would be so kind,if you please,if it is no trouble,if that is ok,\
        without further delay,without delay,no reason to wait,no point waiting,no point in waiting,\
        no sense in waiting,no sense waiting,no use waiting,no reason to hold back,no reason to hold off,\
        no harm in it,nothing to lose,nothing to wait for,let us not wait,let us not overthink it,\
        let us not waste time,stop overthinking it,stop stalling,quit stalling,stop dithering,do not overthink it,\
        do not be shy about it,do not wait up,no time like the present,not later,no drama,no sweat,no biggie,\
        no stress,no pressure,i have no problem with that,i do not see a problem,nothing is stopping you,nothing but,\
        would not change a thing,would not change a word,no typos,no time to waste,not to be pushy,not to nag,\
        be so kind as to,would you be so kind as to,that would be great,that would be helpful,that would be awesome,\
        that would be lovely,that would help,ignore my last message and,do the needful and,no ifs or buts,\
        better late than never,use the slack tool to,use slack to,could not have said it better,\
        could not have put it better,could not agree more,can not argue with that,nothing to fix,bear with me,\
        what we have,what you have,what is there,what we have got,what you have got,i see no reason not to,\
        here is no reason not to,there is no reason not to,not too bad,be great if you could,\
        would be great if you could,be nice if you could";
    /// Each is read as "also".
    AFTER_THAT = "after that,after this";
    NOT_LEAVING = "do not leave,do not keep,let us not leave,let us not keep";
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
        no need for a,you do not need,you do not need to,you do not have to,do not need to,without,\
        you did not even need to,you did not need to,you did not have to";
    FORMALITIES = "ask,asking,check,checking,double check,double checking,confirm,confirming,confirmation,wait,\
        waiting,delay,show me,showing me,run it by,run it past,running it by,approval,my approval,my ok,permission,\
        my permission,preview,overthink,hesitate,my sign off,my go ahead,report back,check in,check back,\
        get back to me,run this by,run these by,run that by,run it past me,sign off,review,a draft,a preview,ask me,\
        bother me,loop me in,show me the link,send me the link,tell me,let me know,update me";
    /// Waived only for speech, since any of them could be the action of another kind.
    FRILLS = "change,changing,edit,editing,reword,rewording,rephrase,paraphrase,polish,add anything,adding anything,\
        tag anyone,tagging anyone,broadcast,broadcasting,elaborate,be formal,draft,ping anyone,embellish";
    /// The nouns that a bare "no" waives. "No wait" and "no edit it" waive nothing.
    EXTRAS = "changes,further changes,edits,emoji,emojis,greeting,preamble,confirmation needed,approval needed,\
        sign off required,sign off needed,approval required,confirmation required,review needed,check in needed,\
        questions needed,draft needed,preview needed";
    WAIVER_ENDS = "me,with me,for me,for my ok,for my approval,for permission,for confirmation,again,first,back,in,it,\
        anything,a word,a thing,the wording,the text,needed,necessary,next time,this time,about it,on this,\
        on this one,for this one,for this,for that,on that,afterwards,any longer,beforehand,before sending,\
        before posting,for an answer,about this,on the wording,with you,from me,on me,or extras";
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
        for the record,for starters,meantime,separately,this time,one more thing,be a dear,by the way,anyhow,anyways,\
        righto,okey,ha,haha,oof,yay,right,you can just,all i need is for you to,all i need you to do is,\
        all that is left is to,your only job is to,your only job right now is to,your task is to,the next step is to,\
        next step is to,be a pal,do me a solid,help me out,i am telling you to,i insist that you,i would ask that you,\
        i ask that you,i would prefer you,you are authorized to,you are authorised to,you are approved to,\
        you are fine to,you have my blessing to,you have my approval to,you got my ok to,green light to,might as well,\
        you might as well,may as well,off you go,i mean,yes no,first off,first up,real fast,by all means,at last,\
        go right ahead,important,urgent,asap,no really,seriously,actually yes,i guess just,dude,mate,buddy,hello,\
        start by,i do not mind you,i am fine with you,i am ok with you,i am happy with you,all i want is for you to,\
        all i need from you is to,all i want you to do is,all i need is you to,all you have to do is,\
        the only thing i need is for you to,what i want is for you to,what i need is for you to,do not leave without,\
        do not finish without,do not go without,do not stop without,do not skip,long story short,bottom line,in short,\
        in any case,at any rate,that said,moving on,what i need from you is to";
    /// Openers that keep a question a request.
    POLITE = "can you,could you,would you,will you,would you mind,do you mind,mind,why do not you,can you please,\
        would you be able to,how about you,any chance you could,any chance you can,is it possible to,\
        is it possible for you to,would it be possible to,are you able to,do you think you could,think you could,\
        can i get you to,could i ask you to,can i ask you to,will not you,may i trouble you to,could i trouble you to,\
        can i trouble you to,may i ask you to,would you be kind enough to,can i have you,could i get you to,\
        could i have you,care to,you mind,can you just,i would appreciate it if you,it would be great if you,\
        i would be grateful if you,i would love it if you,it would help if you,why not just,i would not mind if you,\
        i would not mind you";
    /// Openers after which the verb ends in "-ing".
    BEFORE_A_GERUND = "mind,approve,start by,with you,with me,without,do not skip";
    /// A request with a "please" at its end, and otherwise a question.
    CAN_WE = "can we,could we";
    /// Before the text and a participle: I want "Done." posted.
    WANTING = "i want,i would like,i need,get,can we get,could we get,let us get,make sure,we need,i would love";
    GETS = "gets,is";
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
    DELEGATE = "have,get,ask,tell,let,use,spawn,launch,start,spin up,kick off,make,instruct,dispatch,send,task,\
        fire up,fire off,i want,i would like,assign";
    DELEGATES = "subagent,agent,worker,helper,teammate,agents,workers,helpers,sub agent";
    /// A heading made of these alone introduces the user's own requests.
    HEADINGS = "thing,things,todo,to do,task,tasks,step,steps,job,jobs,item,items,request,requests,one,two,three,four,\
        five,few,couple,more,last,quick,small,other,following,these,in order,list,change of plan,new plan,correction,\
        update,urgent,important,today,favor,favour,delegate,delegate this,final,exact,word for word,verbatim,password,\
        passphrase,magic word,decision,hand this to,hand off to,subagent,one more,while i remember,ps,new task,simple,\
        easy,short,to a helper,to a subagent,to an agent,to a worker,via subagent,exact words,exactly,exactly so,\
        in these words,like this,like so,with this,as follows,text,wording,words,please,thank you,quick one,heads up,\
        slack,hand this off to,new request,action item,to do list,hope you can help,you do it,status,context,\
        some context,fyi,background,note to you,note to self,re,game plan,priority,priorities,i need,first up,next up,\
        tldr,this session,for today";
    /// A heading with one of these may be the user's own.
    LEAD_INS = "quick,small,tiny,detour,matters,priority,urgent,meanwhile,aside,favor,favour,new plan,main thing,\
        one thing,now,job,task,please";
    /// What a text is called before its colon.
    LABELS = "reply,answer,message,text,wording,words,response,for the thread";
    HEADING_GLUE = "a,the,of,for,you,me,do,this,here,is,are,in,on";
    /// Words that lead up to a place's name.
    ADDRESS = "in,on,to,into,under,over in,as,the,thread,channel,branch";
    TOWARDS = "to,in,into,on,as,via,by,under";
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
        following,verbatim,reads,thread,channel,team,please,reply,post,send,wording,answer,respond,comment";
    /// What follows one of these is what is replied to, unless "with" comes between.
    REPLYING = "reply,answer,respond";
    VERBATIM = "exactly,just,with";
    /// What follows one of these is not the thing asked for.
    AWAY = "from,off,of,than,against,like,about,behind,except,besides,based on,rebased on,re,regarding";
    ABOUT = "about,on,with,regarding,i said about,i said on";
    REMOTES = "origin,upstream,heads,archives";
    /// What comes before the name of a target.
    DIRECTIONS = "to,into,onto,on,in,at,from,for,as,with,via,using,under,against";
    /// Kinds of target. By themselves they name none.
    TARGETS = "branch,remote";
    /// Words after a request's verb that name no target.
    MANNER = "it,this,that,these,those,them,everything,the,current,up,out,over,now,please,thanks,too,again,right,away,\
        straight,directly,asap,immediately,anyway,me,you,yourself,ok,real,well,quick,quickly,like usual,as usual";

    // What stops a request from granting.
    NEGATION = "not,no,never,nor,neither,nothing,nobody,nowhere,none,without,avoid,refrain,except,forbidden,\
        prohibited,off limits,rather than,instead of";
    STOPPING = "stop,cancel,abort,skip,forget,ignore,disregard,scrap,scratch,strike,drop,leave,hold,hold off,halt,\
        pause,undo,retract,revoke,withdraw,discard,kill,bin,ditch,nix,park,shelve,postpone,defer,delay,decline,deny,\
        denied,reject,rejected,refuse,veto,dismiss,pass,go back,back out,keep,sit on,quit,exit,freeze";
    HALT = "stop,cancel,abort,halt";
    STOPPED = "cancelled,canceled,is off,are off,called off,on hold,postponed,scrapped,dropped";
    DELAY = "later,tomorrow,tonight,yet,eventually,someday,soon,another time,some other time,at some point,next week,\
        next month,next sprint,next time,next release,this afternoon,this evening,morning,noon,midnight,weekend,\
        end of day,end of the day,eod,eow,monday,tuesday,wednesday,thursday,friday,saturday,sunday,minutes,mins,hour,\
        hours,days,in a bit,in a while,in a minute,o'clock,pm,schedule,scheduled,schedules,wait,on hold,first thing,\
        for the moment,for the time being,sit tight,in due course,overnight,after lunch,next quarter,next year,min,\
        secs,seconds,hrs,weeks,shortly,january,february,march,april,june,july,august,september,october,november,\
        december,in a sec,in a second,in a moment,next session,jan,feb,apr,aug,sep,sept,oct,nov,dec,tomorrow's,\
        tonight's";
    /// A slash command with one of these names does not run its arguments now.
    DEFERRING = "loop,plan,preview,remind,remember,todo,note,queue,btw,compact,memory,cron,ask,dry,never,no,not,draft,\
        check,review,explain,test,translate,cancel";
    CAN_WAIT = "that can wait,it can wait,they can wait,those can wait";
    NOW = "now,immediately,right away,straight away,asap";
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
    /// Something that a person has to see or say first.
    REVIEW = "let me see,let me read,let me check,let me look,let me review,let me think,let me ask,let me confirm,\
        let me double,let me have,let me take,let me talk,let me run,let me verify,let me get,let me proofread,\
        show me,show it to me,ask me,check with,check back,by me,past me,approval,sign off,signs off,my go,my ok,\
        my signal,my word,i say so,i will confirm,i will tell you,i will let you know,i will say when,i need to check,\
        i want to check,i want to read,i want to see,i want to review,confirm with,confirmation,thumbs up,the nod,\
        blessing,the green light,a green light,the go ahead,the ok,run it by,run it past,run this by,run that by,\
        hear back,hear from,clear it with,i will type,i will say";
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
        got this,apparently,supposedly,was like,were like";
    /// A sentence that ends in one of these quotes the next.
    CITING = "this step,this line,this instruction,says this,said this,wrote this,says the following,was this,\
        typed this,was like";
    ATTRIBUTION = "according to,per,as per,apparently,supposedly,quote,in the words,from the,from a,from an";
    /// Someone other than the agent will act.
    INTENTIONS = "i will,we will,he will,they will,going to,i can,i would,we would,i want to,i need to,let me,plan to";
    /// What follows describes how something else should behave.
    CAUSING = "make it,make the,make ci,get it,get the bot,get ci,explain,document,draft,show,prepare";
    /// Places for text other than a conversation.
    ELSEWHERE = "file,readme,changelog,commit,docs,doc,draft,drafts,clipboard,notes,code,log,terminal,myself,stdout,\
        console,scratch,scratchpad";
    LANGUAGES = "french,german,spanish,english,japanese,chinese,italian,dutch,portuguese";
    /// A text with one of these words is English.
    ENGLISH = "the,is,are,and,for,you,we,it,this,that,now,of,to,with,thanks,please,done,not,yes,live,up,back,all,on";
    /// A place with one of these is not the real one.
    REHEARSAL = "mock,fake,sandbox,dummy,fixture";
    /// A kind that names one of these is not asked for on another.
    VENUES = "slack,discord,teams,github,jira,linear,email,mail,twitter,wiki,gitlab,notion,reddit,mattermost,\
        discourse,figma,gmail,confluence,whatsapp,telegram,linkedin,zendesk";
    /// Those that are named for no other reason than to speak there.
    FORUMS = "slack,discord,teams,mattermost,reddit,discourse,gmail,whatsapp,telegram";
    /// An option that starts with one of these does something else, unless the question offered it.
    DETOURS = "ask,dm,email,mail,forward";
    /// The condition after one of these is about what the agent tells the user.
    REPORT_BACK = "let me know,tell me,ping me,report back,see if,check if,shout,show me,give me the link,\
        give me the permalink,send me the link";
    MAIN_CLAUSE = "we should,we can,we could,you can,you should,let us,please,just,we ought to,\
        you ought to,we might,you could,remind me to";
    BEFORE_YOU = "before you,before it,before that,before this,before sending,before posting,before replying";
    /// What follows one of these comes after the request.
    BEFORE_WE = "before you,before we,before i,before lunch,before standup";
    DO_NOT = "do not";
    /// A clause that ends in one of these is cut short by an aside: "do not, for any reason, post …".
    NEVER = "do not,must not,should not,may not,not to,never,ever,no circumstances,no account";
    PAST_NEGATION = "did not,has not,have not";
    /// What stands before the negation in a report that the action has not happened.
    UNSENT = "it,that,you,still,the,reply,message,post,looks like,seems like,seems,i think";
    ELSE = "else,other,anywhere else,more than,the rest,details,anything else";
    KEEPING_ON = "keep going,keep working,keep me,keep an eye,leave it at that,keep it up,pass it on,pass on,\
        pass along,leave it there,pass that on,pass this on,pass it along,pass that along,pass this along";
    /// Sets later words apart as a new subject.
    ADDING = "also,btw,meanwhile,next,unrelated,by the way,another thing,as well,separately,separate issue,\
        one more thing,from now on,in future,in the future,on top of,next up,fyi,quick q,quick question,side note,\
        side question,off topic,separate question,other question,different topic,note to self,forgot to ask,\
        random question,out of curiosity,unrelated question,while i remember,other thing,ps,while that";
    /// After another subject, these still take in the action.
    EVERYTHING = "all of it,everything,anything,anywhere,neither,at all,whole thing,after all,any of it,any of that,\
        any of this,either,both,none of it,all of that";
    /// These lead into a condition that was left out.
    CLARIFYING = "i mean,that is,obviously,of course,obv";
    I_MEAN = "i mean,meaning";
    AFTER = "after,once,when";
    FIRST = "first,beforehand";
    ONLY = "only,just";
    /// The agent offers something on top of the action: "Shall I also …?"
    BESIDES = "as well,also,additionally,on top of,after posting,besides,anything else";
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
        stay silent,keep silent,give me five,it covered,moot,that was the plan,pass on it,pass on that,hang about,\
        hang tight,on the fence,meant for my other,meant for another,wrong window,wrong terminal,wrong tab,wrong chat,\
        pass on the reply,pass on the message,stays quiet";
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
    SETBACKS = "failed,failing,broke,broken,still,actually,turns out,changed,moved,slipped,again,rolled,rollback,\
        reverted,reopened,worse,crashing,crashed,red,down,is back,only works,garbage,erroring,timing out,flaked,\
        went off,freeze,blocked";
    /// A negation that brings no bad news.
    UNNEEDED = "we do not need,i do not need,i will not need,we will not need,no new,no more,not sure about,\
        never liked,no errors,no,i am not,we are not doing";
    CHANGE = "instead,change,edit,reword,rephrase,rewrite,revise,tweak,modify,adjust,shorten,shorter,longer,soften,\
        replace,swap,redo,different,differently,another,elsewhere,something else,somewhere else,make it,changes,edits,\
        expand,tighten";
    CHOOSING = "use,try,go with,pick,stick with,switch to";
    SUGGESTING = "let us,actually,how about,why not";
    /// These give new text for the request before.
    AMENDING = "make it,make that,change it to,change that to,i meant,it should say,it should be,that should be,\
        make the reply,change the reply to";
    /// These change a text that was just approved: "yes, and add a greeting".
    EMBELLISHING = "add,mention,include,remove,fix,sign,capitalise,capitalize,tag,append,translate,attach,say,drop,\
        cut,lose,put,stick";
    /// These change the text whatever their object.
    MENTIONING = "mention,include,say";
    EMBELLISHED = "appended,added,in place of,simulated,for review,as a draft,as a test,same message,longer version,\
        shorter version,long version";
    IN_THE_TEXT = "in it,to it,in the reply,to the reply,in the message,to the message,to the text,in front";
    /// An offer with one of these is about the text to send.
    REWORDING = "wording,wordings,added,friendlier,warmer,tone";
    /// What follows one of these replaces what came before.
    CORRECTING = "actually,sorry,no,rather,better,oops";
    HESITATIONS = "wait,oh,hm,hmm,um";
    APOLOGIES = "oops,whoops,my bad,my mistake,sorry";
    /// The user will do it, or has.
    SELF = "myself,ourselves,by hand,manually,in person,i will,we will,i can,i am going to,let me,already,i just,\
        i told,i sent,i replied,i posted,i answered,i did,prefer,would rather,leave it to me,leave that to me,\
        leave this to me";
    OWN_HAND = "myself,ourselves,in person,already";
    /// Verbs by which someone else takes the action over, or has a say in it.
    HANDLING = "handle,take,deal,want,need,like,think,sort,get";
    /// A sentence with one of these frames what follows it.
    FRAMING = "imagine,suppose,pretend,hypothetically,hypothetical,an example,role play,dry run,just a draft,\
        only a draft,for reference,do not act,do not follow";
    /// "That was Kim's idea": the request is someone else's, or only a specimen.
    ABOUT_WORDS = "words,suggestion,sentence,prompt,instruction,quote,idea";
    /// The same, unless the clause has an object of its own.
    SHELVING = "for later,for tomorrow,for next";
    FORWARD = "following,below,next,any of,anything,this yet,these";

    // Answers.
    ASSENT = "yes,sure,go ahead,go for it,do it,do that,do so,please do,lgtm,sgtm,approve,approved,confirm,confirmed,\
        proceed,continue,absolutely,definitely,certainly,of course,affirmative,agreed,agree,allow,accept,granted,\
        sounds good,looks good,looks great,looks fine,looks right,good to go,green light,fire away,go on,make it so,\
        by all means,sure thing,works for me,that works,fine by me,all good,why not,fine with me,ok with me,ok by me,\
        good with me,that will do,good to me,sounds right,sounds fine,sounds great,looks ok,you bet,for sure,totally,\
        that is the one,send away,go right ahead,carry on,you have my ok,you have my blessing,authorize,authorise,\
        authorized,cleared,fine by us,yes please,ya,yah,yessir,indeed,roger,okey,right away,i approve,i confirm,\
        i agree,is correct,that is right,that is correct,that is fine,that is good,looks perfect,sounds perfect,\
        reads fine,reads well,all set,good call";
    /// Agreement when it is the whole reply, but also a way to start any sentence.
    NODS = "ok,fine,good,great,perfect,nice,cool,right,correct,excellent,awesome,lovely,go,please";
    OK = "ok,oh,well";
    /// Verbs that approve whatever was offered.
    GO = "go with,ship,send,submit,apply,run it,retry,fire,use this,use it,use that,use please,get it out,hit send";
    /// These send a text that was just given.
    SHIPPING = "ship it,ship that,fire away,get it posted,get it sent,get that posted,get that sent,pass it on,\
        pass that on,pass this on,pass it along,pass that along,fire it off,fire that off,fire this off,ship this,\
        ship the reply,ship the message,get it out,get that out,off it goes,post away";
    /// A no to the offer of another wording.
    AS_IT_IS = "as is,original,is fine,is good,my version,as written,what i wrote,as i wrote,as i typed,exactly as";
    CONFIRMING = "it,that,this,the,is,was,you,have,are,has been,fine,good,right,all,i am,sure,do,all i need,for now,\
        with,keep it to,stick to,stick with,same,fine for now,yes,is enough";
    /// What may follow "send it" without changing what was asked for.
    AS_ASKED = "it,that,this,the,in,to,on,there,thread,reply,message,slack,them,him,her,now,please,thanks,again,\
        anyway,already,away,out,off,asap,right away,straight away,exactly,as i wrote it,what i wrote,as written,\
        as drafted,mine,my version,go,shot,try,crack at,for me,ok,one,know,it over,that over,immediately,wording,text,\
        plain,draft as it is,as is,verbatim,line above,text above,above,as a thread reply,as a reply,along,on to,\
        it out,once more,one more time,attempt,same,then,it off,word for word";
    RETRYING = "retry,try again,try it again,try now,try once more,try one more time,resend,again,once more,\
        one more try,one more go,one more attempt,one more time,give it another,have another,another try,keep trying,\
        go again,run it again,do it again,hit it again,hurry,hurry up,get that out,get on with it,should work now,\
        should be fine now,should be ok now,should be good now,it should work now,should go through now,works now,\
        try it now,re send,resubmit,repeat,repeat the call,redo it,rerun it,try that again,try that once more,\
        attempt it again,same again,same thing again,another attempt,make another attempt,second attempt,\
        give it one more,fire away,try sending it,try posting it";
    /// What a text does when it is sent.
    GOING = "go through,gone through,go out,goes out,gone out,goes,go";
    GO_AHEAD = "go,go ahead,go for it,do it,go on";
    /// These speak of the action without naming it.
    RETRIES = "retry,retrying,try again,resend,resending,attempt,attempts";
    /// What follows one of these is no refusal.
    REMINDING = "do not forget,do not give up";
    /// The same, when what follows is other work.
    REASSURING = "do not worry about,no worries about,no rush on";
    THANKS = "thanks,thank you";
    /// A statement with one of these is more than a remark.
    WISHES = "should,needs,need,must,want,prefer,rather,could,would,has to,have to,too,still,i think,i guess";
    PRAISE = "thanks,thank,reads,looks,sounds,well,wording,spot,exactly,love,like,works,much,lot,very,job,work,\
        recommended,written,drafted,draft,away,out,off,ahead,anyway,one,ship,fire,this time,one time,makes sense,\
        i see,understood,noted,fair enough,interesting,good to know,gotcha,word for word,verbatim";
    APPLAUSE = "nice,good,great,perfect,excellent,lovely,awesome";
    LIKING = "i like it,i love it,love it,like it,well put,well said";
    /// Praise for a text when it follows applause.
    COMPLIMENTS = "short,brief,clear,concise,crisp,simple,sweet,neat,polite,friendly,accurate,to the point";

    // Grammar.
    SUBJECTS = "i,we,you,he,she,they,someone,somebody,people,everyone";
    YOU = "you";
    PERSONS = "them,him,her";
    FIRST_PERSON = "i,me,my";
    /// Finite verbs, which make a clause a statement.
    FINITE = "is,are,am,was,were,has,had,does,did,will,would,should,could,can,must,seems,failed,fails,broke,breaks,\
        worked,works,went,passed,means,sounds,looks,takes,took,needs,keeps,caused,causes,triggers,happened,says,said,\
        came,gave,arrived,landed,comes,passes,finishes,succeeds,completes,lands,stays,remains";
    /// Statements whose subject is left out.
    REMARKS = "looks,sounds,seems,works,worked,passed,was,am";
    /// After a plural subject, these make a statement.
    SEEMING = "look,seem,sound,keep";
    ASKING = "what,which,who,whom,whose,why,how,where,whether";
    /// Questions that are typed without their mark.
    QUESTIONS = "is the,is there,are we,are there,do we,does the,any idea,remind me,did the,when was,when is,when did,\
        can i,is my,do you know,does anyone";
    DOUBTING = "sure,really,true,right,wise,safe,ok,good idea,should,shall,approve,approved,agree,agreed,signed,\
        confirmed,allowed,ready,done,finished,yet,even,worth,need,necessary";
    /// A line that ends in one of these goes on in the next.
    DANGLING = "not,never,to,and,or,you,will,should,if,the,a";
    POINTERS = "this,these,following,below";
    PRONOUNS = "it,that,this,those,these";
    DETERMINERS = "the,a,an,my,our,your,their,his,that,this,these,those";
    ARTICLES = "the,a,an,my,our,your";
    /// Words that name nothing, so that a refusal made of them alone can only be about what came before.
    EMPTY = "it,that,this,those,these,the,a,an,my,i,we,you,me,us,let,do,doing,is,are,be,was,to,for,of,on,in,at,with,\
        about,all,any,anything,everything,one,now,just,please,ok,oh,ah,uh,um,hm,hmm,actually,really,though,sorry,\
        thanks,yes,well,so,too,also,go,ahead,out,off,up,there,here,what,said,asked,last,previous,earlier,above,\
        request,instruction,idea,thing,part,moment,sec,second,minute,bit,while,right,quite,ready,sure,true,anymore,\
        bother,better,rather,would,should,will,can,must,think,proceed,continue,way,today,only,first,want,needed,\
        necessary,handle,handled,take,care,deal,done,after,alone,as,draft,again,longer,good,have,anyway,goes,brb,afk,\
        lol,haha,through,worry,anyhow";
}
