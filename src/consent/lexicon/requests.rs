//! The shape of a request.

lists! {
    /// Harmless phrases that hold a negation, a condition or a delay.
    IDIOMS = "do not forget to,do not hesitate to,do not be afraid to,do not fail to,do not hold back,do not be shy,\
        stop asking,no worries,no rush,no hurry,no doubt,no big deal,no questions asked,nothing else,nothing more,\
        nothing fancy,nothing to worry about,not bad,not to worry,it would not hurt to,it will not hurt to,\
        can not hurt to,i do not mind if you,as is,as it is,before you forget,before i forget,before anything else,\
        before you go,before you continue,before you finish,first of all,first things first,while you are at it,\
        while you are there,in the meantime,if you do not mind,if you would not mind,if possible,\
        it would be great if you could,i would appreciate it if you could,can not wait,without further ado,at once,\
        if you have not already,if you have not yet,no matter what,stop overthinking,once more,once again,\
        so we do not forget,so i do not forget,i do not see any reason not to,stop what you are doing and,\
        drop what you are doing and,do not neglect to,as they are,i would be grateful if you could,\
        i would be grateful if you would,i would appreciate if you could,i was wondering if you could,\
        i wonder if you could,it would help if you could,it would be nice if you could,\
        it would be awesome if you could,it would be great if you would,i would love it if you could,\
        if it is not too much trouble,if you would be so kind,if you please,if it is no trouble,without further delay,\
        without delay,no reason to wait,no point waiting,no point in waiting,no sense in waiting,no sense waiting,\
        no use waiting,no reason to hold back,no reason to hold off,no harm in it,nothing to lose,nothing to wait for,\
        let us not wait,let us not overthink it,let us not waste time,stop overthinking it,stop stalling,\
        quit stalling,stop dithering,do not overthink it,do not be shy about it,do not wait up,\
        no time like the present,not later,no drama,no sweat,no biggie,no stress,no pressure,nothing is stopping you,\
        nothing but,no typos,no time to waste,not to be pushy,not to nag,be so kind as to,would you be so kind as to,\
        that would be great,that would be helpful,that would be awesome,that would be lovely,that would help,\
        ignore my last message and,do the needful and,no ifs or buts,better late than never,use the slack tool to,\
        use slack to,can not argue with that,nothing to fix,what we have,what you have,what is there,what we have got,\
        what you have got,i see no reason not to,here is no reason not to,there is no reason not to,not too bad,\
        be great if you could,would be great if you could,be nice if you could,rather than later,\
        plan for the afternoon,plan for this afternoon,plan for the morning,plan for this morning,plan for today,\
        plan for the next hour,priorities for this afternoon,priorities for today,notes from my side,rather than that,\
        instead of that";
    /// Idioms that are a yes when they are the whole answer.
    AGREEING = "no problem,no prob,no objections,no objection,i have no objection,no concerns,no complaints,\
        no reason not to,not a problem,do not see why not,nothing to add,nothing to change,no issues,no notes,\
        i have no problem with that,i do not see a problem,nothing wrong with it,nothing wrong with that,\
        can not see anything wrong with it,do not see anything wrong with it,would not change a thing,\
        would not change a word,could not have said it better,could not have put it better,could not agree more,\
        can not see why not,can not see a reason not to";
    /// Courtesies that wait for the step before, which has to be the agent's own.
    AFTER_THAT = "after that,after this,when that is done,once that is done,when done,once done,when finished";
    /// The start of "don't leave Kim hanging".
    NOT_LEAVING = "do not leave,do not keep,let us not leave,let us not keep";
    /// Like `IDIOMS`, but only when nothing is added to them: "if you can get CI green" is a condition.
    COURTESIES = "if you can,if you could,if you would,if you like,if you want,if you have time,when you can,\
        when you are done,when you are finished,when you are ready,when you finish,when ready,once you are done,\
        once you are finished,after you are done,whenever you are ready,whenever you can,when you get a chance,\
        when you get the chance,when you have a moment,when you have a minute,when you have a sec,when you get a sec,\
        when you get a moment,when you get a minute,as soon as you can,as soon as possible,when you are through,\
        once you are through,when you are free,when you have time,when you have a second,when you get a second,\
        whenever you like,whenever you get a chance,when you have finished,once you finish,once you have finished,\
        when convenient,do not forget,do not worry,after all,if that is ok,if that is ok with you,\
        whenever you get to it,when you get to it";
    /// A courtesy that ends in one of these is complete, whatever comes next.
    SPARE_TIME = "chance,moment,minute,sec,second";
    /// These may go on: "when you are done with the tests".
    DONE = "done,finished,through";
    /// A waiver is one of these, a formality or a frill, and then only `WAIVER_ENDS`: "no need to check with me first".
    WAIVERS = "do not,do not bother,do not bother to,do not worry about,do not stop to,no need to,no need for,\
        no need for a,you do not need,you do not need to,you do not have to,do not need to,without,\
        you did not even need to,you did not need to,you did not have to";
    FORMALITIES = "ask,asking,check,checking,double check,double checking,confirm,confirming,confirmation,wait,\
        waiting,delay,show me,showing me,run it by,run it past,running it by,approval,my approval,my ok,permission,\
        my permission,preview,overthink,hesitate,my sign off,my go ahead,report back,check in,check back,\
        get back to me,run this by,run these by,run that by,run it past me,sign off,review,a draft,a preview,ask me,\
        bother me,loop me in,show me the link,send me the link,tell me,let me know,update me,show me a draft,\
        show me the draft,show me a preview,show it to me";
    /// Waived only for speech, since any of them could be the action of another kind.
    FRILLS = "change,changing,edit,editing,reword,rewording,rephrase,paraphrase,polish,add anything,adding anything,\
        tag anyone,tagging anyone,broadcast,broadcasting,elaborate,be formal,draft,embellish";
    /// The nouns that a bare "no" waives. "No wait" and "no edit it" waive nothing.
    EXTRAS = "changes,further changes,edits,emoji,emojis,greeting,preamble,confirmation needed,approval needed,\
        sign off required,sign off needed,approval required,confirmation required,review needed,check in needed,\
        questions needed,draft needed,preview needed";
    WAIVER_ENDS = "me,with me,for me,for my ok,for my approval,for permission,for confirmation,again,first,back,in,it,\
        anything,a word,a thing,the wording,the text,needed,necessary,next time,this time,about it,on this,\
        on this one,for this one,for this,for that,on that,afterwards,any longer,beforehand,before sending,\
        before posting,for an answer,about this,on the wording,with you,from me,on me,or extras,twice,\
        about the wording";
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
        your job is to,you had better,you must,you have to,quick,real quick,yo,lol,ugh,hm,hmm,ah,um,for the record,\
        for starters,meantime,separately,this time,one more thing,be a dear,by the way,anyhow,anyways,righto,okey,ha,\
        haha,oof,yay,right,you can just,all i need is for you to,all i need you to do is,all that is left is to,\
        your only job is to,your only job right now is to,your task is to,the next step is to,next step is to,\
        be a pal,do me a solid,help me out,i am telling you to,i insist that you,i would ask that you,i ask that you,\
        i would prefer you,you are authorized to,you are authorised to,you are approved to,you are fine to,\
        you have my blessing to,you have my approval to,you got my ok to,green light to,might as well,\
        you might as well,may as well,off you go,i mean,yes no,first off,first up,real fast,by all means,at last,\
        go right ahead,important,urgent,asap,no really,seriously,actually yes,i guess just,dude,mate,buddy,hello,\
        start by,i do not mind you,i am fine with you,i am ok with you,i am happy with you,all i want is for you to,\
        all i need from you is to,all i want you to do is,all i need is you to,all you have to do is,\
        the only thing i need is for you to,what i want is for you to,what i need is for you to,do not leave without,\
        do not finish without,do not go without,do not stop without,do not skip,long story short,bottom line,in short,\
        in any case,at any rate,that said,moving on,what i need from you is to,fyi,phew,right now";
    /// Openers that keep a question a request.
    POLITE = "can you,could you,would you,will you,would you mind,do you mind,mind,why do not you,can you please,\
        would you be able to,how about you,any chance you could,any chance you can,is it possible to,\
        is it possible for you to,would it be possible to,are you able to,do you think you could,think you could,\
        can i get you to,could i ask you to,can i ask you to,will not you,may i trouble you to,could i trouble you to,\
        can i trouble you to,may i ask you to,would you be kind enough to,can i have you,could i get you to,\
        could i have you,care to,you mind,can you just,i would appreciate it if you,it would be great if you,\
        i would be grateful if you,i would love it if you,it would help if you,why not just,i would not mind if you,\
        i would not mind you,why do not we";
    /// Openers after which the verb ends in "-ing".
    BEFORE_A_GERUND = "mind,approve,start by,with you,with me,without,do not skip";
    /// A request with a "please" at its end, and otherwise a question.
    CAN_WE = "can we,could we";
    /// Before the text and a participle: I want "Done." posted.
    WANTING = "i want,i would like,i need,get,can we get,could we get,let us get,make sure,we need,i would love";
    /// Between that text and its participle.
    GETS = "gets,is,to";
    /// Between a text and its place, when there is no other verb.
    BOUND_FOR = "to,into,goes,needs to go,should go,can go,has to go";
    /// The verb of "have a subagent reply …".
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
        some context,fyi,background,note to you,re,game plan,priority,priorities,i need,first up,next up,tldr,\
        this session,for today,different topic,your bit,your part,the short version,short version,final answer,\
        few notes,couple of notes,that is changed,that has changed,separate topic,other topic,unrelated,separately,\
        separate,from you,i do want it,new";
    /// A heading with one of these may be the user's own.
    LEAD_INS = "quick,small,tiny,detour,matters,priority,urgent,meanwhile,aside,favor,favour,new plan,main thing,\
        one thing,now,job,task,please";
    /// What a text is called before its colon.
    LABELS = "reply,answer,message,text,wording,words,response,for the thread";
    HEADING_GLUE = "a,the,of,for,you,me,do,this,here,is,are,in,on";
    /// What may follow the last matched word of a request.
    FOLLOWERS = "to,in,on,into,onto,for,with,as,via,using,under,over,there,here,now,please,thanks,too,again,right,\
        straight,directly,asap,immediately,anyway,instead,already,back,up,out,it,this,that,them,the,my,our,these,\
        everything,all,branch,thread,channel,verbatim,exactly,today,real,force,tags,origin,yourself,ok,a,an,about";
    /// What else may follow a text to send.
    AFTER_THE_TEXT = "before,like,though,while,along,at,from";
    /// After the text, these add to it.
    WITH_MORE = "with a,with an,with some,along with,together with";
    /// After the payload, these name an occasion.
    OCCASIONS = "at,following,during,by,come,ahead of,around,in time,on launch,on release,on completion,on approval";
    /// What may stand directly before unquoted payload text.
    INTRODUCERS = "with,saying,say,that,them,him,her,everyone,know,just,exactly,back,message,text,words,this,\
        following,verbatim,reads,thread,channel,team,please,reply,post,send,wording,answer,respond,comment";
    /// What follows one of these is what is replied to, unless "with" comes between.
    REPLYING = "reply,answer,respond";
    /// Between a verb and the "this" that points at the text.
    VERBATIM = "exactly,just,with";
    /// What follows one of these is not the thing asked for.
    AWAY = "from,off,of,than,against,like,about,behind,except,besides,based on,rebased on,re,regarding";
    /// These send a text that was just given.
    SHIPPING = "ship it,ship that,fire away,get it posted,get it sent,get that posted,get that sent,pass it on,\
        pass that on,pass this on,pass it along,pass that along,fire it off,fire that off,fire this off,ship this,\
        ship the reply,ship the message,get it out,get that out,off it goes,post away";
}
