//! Where an action is aimed.

lists! {
    /// Words that lead up to a place's name.
    ADDRESS = "in,on,to,into,under,over in,as,the,thread,channel,branch";
    TOWARDS = "to,in,into,on,as,via,by,under";
    /// What a name may be the name of: "the users table".
    THINGS = "table,database,db,schema,service,process,daemon,server,host,instance,cluster,pod,container,bucket,queue,\
        job,environment,env,package,crate,repo,file,folder,directory,tab,terminal,script,command";
    REMOTES = "origin,upstream,heads,archives";
    /// What comes before the name of a target.
    DIRECTIONS = "to,into,onto,on,in,at,from,for,as,with,via,using,under,against";
    /// Kinds of target. By themselves they name none.
    TARGETS = "branch,remote";
    /// Words after a request's verb that name no target.
    MANNER = "it,this,that,these,those,them,everything,the,current,up,out,over,now,please,thanks,too,again,right,away,\
        straight,directly,asap,immediately,anyway,me,you,yourself,ok,real,well,quick,quickly,like usual,as usual";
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
    /// After the text, these may send it somewhere else than the pending call does.
    OTHER_PLACE = "the other,a new,another,a different,direct message,private message,out of";
    /// An option that starts with one of these does something else, unless the question offered it.
    DETOURS = "ask,dm,email,mail,forward";
}
