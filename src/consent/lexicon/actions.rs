//! What an agent is told to do, and what else a developer talks about.

lists! {
    /// Verbs that ask for speech by themselves.
    SPEAK = "reply,post,send,tell,say,answer,respond,comment,message,ping,dm,email,mail,notify,inform,announce,share,\
        write back,get back,fire off,shoot,ack,acknowledge,relay,pass on,pass along,slack,chime in,deliver,resend,\
        repost,blast,convey,weigh in,get word,reach out,shoot back,fire back,revert back,ping back,hit back,hit reply,\
        pass this along,hit them back,hit him back,hit her back,follow up";
    /// The nouns by which a user refers to it.
    SPEECH = "thread,channel,response,announcement,text,wording,note,them,him,her,draft,the update,status update,\
        the talking,comms,goes out,that line";
    /// These are not about speech when a word of `CODE` is near: "the commit message".
    AMBIGUOUS = "message,messages,comment,comments,response,text,wording,note,draft,them";
    CODE = "code,commit,error,log,file,files,readme,docs,changelog,http,api,test,tests,pr,comments,delete,remove,fix,\
        rename,run,merge,push,install,review,release";
    /// These only start like an action.
    COMPOUNDS = "post mortem,post deploy,post merge,post release,message queue,message broker,telling me";
    /// Verbs that speak only when the clause also says to whom or where.
    SPEAK_WITH_AUDIENCE = "write,put,drop,leave,add,update,use,give,ask,thank,stick,pop,throw,toss,paste,type,confirm,\
        remind,report,close,hit,get,chuck,publish,submit,forward,greet,warn,offer,fire,pass,plop,lob,slap,dump,enter,\
        bang out,shove,mention,nudge,alert,brief,reassure,assure,advise,broadcast,slip,follow it,follow that";
    /// These need no audience when the text is all that follows.
    WRITING = "write,put,use";
    /// These ask for speech when a "with" brings the text.
    GOING_BACK = "go back to,come back to";
    /// The name after one of these is not a person's.
    FILING = "add,update,use,close,paste,publish,submit,get,enter,dump,put,leave,type,stick";
    /// To whom or where a text is said.
    AUDIENCE = "thread,channel,slack,chat,there,them,him,her,reply,response,comment,everyone,team,up,back,message,\
        question";
    /// Other words that may describe its place.
    WHEREABOUTS = "here,it,one,behalf,name,conversation,discussion,question,place,pr,issue,ticket,loop,along,verbatim,\
        bottom";
    PUSH = "push";
    /// The nouns by which a user refers to a push.
    PUSHED_TO = "origin,remote,upstream,fork,target,destination";
    MERGE = "merge,land,squash";
    PUBLISH = "publish,release,ship";
    DEPLOY = "deploy,roll out,promote,redeploy,roll it out,roll this out,ship,release,push";
    END = "kill,close,stop,terminate,end,shut down,restart,bounce,reboot";
    DELETE = "delete,remove,drop,wipe,purge,destroy,erase,truncate";
    NONE = "";
    /// Verbs that take the action as their object: "run the deploy".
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
        move on to,summarise,summarize,count,profile,analyse,analyze,clean,tidy,grep";
    /// What to do about a thing that may come up, as in "if lint complains, ignore it".
    REMEDIES = "ignore,fix,kill,restart,rerun,deal with,look into,investigate,bump";
    /// What a developer talks about, in any inflection. A clause with one of these has a subject of its own.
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
        scheduler,crawler,indexer,scraper,footer,mortem,dump,tail";
    /// A clause with one of these is about the user's day.
    SMALL_TALK = "lunch,coffee,brb,afk,heading,my desk,a meeting,meeting in,wifi,vpn,my cat,my dog,keyboard,my phone,\
        the typos,be back,back in,i am out,i am off,nice work,good work,good job,great job,appreciate,weather,\
        headache,tired,sleep,commute,keep going,any luck,still there,wrap up,that is all,back now,flight,time is it,\
        two more things,more things,the dog,stepping,grabbing,going for,a walk,dentist,gym,glad,so happy,relieved,\
        haha,hah,love,lifesaver,classic,hope,good timing,says hi,says thanks,take your time,one less thing,at last,\
        eaten,battery,charger,what a day,what a week,long day,long week,snack,dinner,tea,kids,headphones,back later,\
        back soon,i am back,sandwich,sorry for,thrilled,just curious,the sooner the better,any day now,in meetings";
}
