//! Grammar.

lists! {
    SUBJECTS = "i,we,you,he,she,they,someone,somebody,people,everyone";
    YOU = "you";
    WE = "we";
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
    QUESTIONS = "is the,is there,are we,are there,do we,does the,any idea,did the,when was,when is,when did,can i,\
        is my,do you know,does anyone,remind me what,remind me which,remind me where,remind me how,remind me who";
    /// A question with one of these may be about whether to act at all.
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
