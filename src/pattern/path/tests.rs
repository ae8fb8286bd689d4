use super::*;

fn roots() -> Roots {
    Roots { home: vec!["/h".into()], projects: vec!["/h/p".into(), "/h/p/.trees/w".into()], ..Roots::default() }
}

fn owned(list: &str) -> Vec<String> {
    list.split(' ').map(str::to_owned).collect()
}

fn globs(list: &str) -> PathGlobs {
    PathGlobs::with_case(&owned(list), false).unwrap()
}

fn at(path: &str) -> String {
    normalize(path, "/h/p", "/h")
}

#[test]
fn normalizes_by_text() {
    for (path, expected) in
        [("a/./b//../c/", "/h/p/a/c"), ("~", "/h"), ("~/x", "/h/x"), ("~x", "/h/p/~x"), ("/../..", "/"), ("", "/h/p")]
    {
        assert_eq!(at(path), expected);
    }
}

#[test]
fn relative_paths_start_at_the_innermost_root() {
    let found = ["a/b", ".trees/w/a", ".", "/h/pp/a"].map(|path| relative(&at(path), &roots()));
    assert_eq!(found, [Some("a/b".into()), Some("a".into()), Some(".".into()), None]);
}

#[test]
fn matches_like_gitignore() {
    for (list, path, expected) in [
        ("schema.lock", "a/b/schema.lock", true),
        ("schema.lock", "/other/schema.lock", false),
        ("/schema.lock", "a/schema.lock", false),
        ("./schema.lock", ".trees/w/schema.lock", true),
        ("src/*.rs", "src/a/b.rs", false),
        ("src/*.rs", "x/src/b.rs", false),
        ("src/**/*.rs", "src/b.rs", true),
        ("src/**/**/*.rs", "src/a/b/c.rs", true),
        ("src/generated/**", "src/generated/a/b", true),
        ("src/generated/**", "src/generated", false),
        ("build/", "a/build/x", true),
        ("build/", "build", true),
        ("*.{js,ts}", ".hidden.ts", true),
        ("{~/.ssh,//etc}", "/etc/hosts", true),
        ("~/.ssh", "~/.ssh/id", true),
        ("~/.ssh", ".ssh/id", false),
        ("//**/.env", "/x/y/.env", true),
        (".env* !.env.example", ".env.example", false),
        (".env* !.env.* .env.prod", ".env.prod", true),
        ("// !/ !//tmp", "/etc", true),
        ("// !/ !//tmp", "a", false),
        (".env", ".ENV", false),
    ] {
        assert_eq!(globs(list).matches(&at(path), &roots()), expected, "{list} on {path}");
    }
}

#[test]
fn an_unset_root_holds_nothing() {
    assert!(!globs("~/etc").matches("/etc", &Roots { home: vec![String::new()], ..Roots::default() }));
}

#[test]
fn case_blind_lists_fold_globs_paths_and_roots() {
    let list = PathGlobs::with_case(&owned("/Src/.env"), true).unwrap();
    let roots = Roots { projects: vec!["/Users/P".into()], ..Roots::default() };
    assert!(list.matches("/users/p/SRC/.ENV", &roots));
    assert_eq!(list.could_match_below("/USERS/p/src", &roots), Below::Yes);
    assert!(list.could_match_partly("SRC/", "", &roots));
}

#[test]
fn folders_touch_what_is_below_them() {
    for (list, folder, expected) in [
        ("src/generated/**", "src", Below::Yes),
        ("src/generated/**", "src/generated", Below::Yes),
        ("src/generated/**", "src/generated/a", Below::Yes),
        ("src/generated/**", "/", Below::Yes),
        ("src/generated/**", "src/gen", Below::No),
        ("src/*.py", "src", Below::Depends),
        ("src/*.py", "src/a", Below::No),
        ("*.py", "a", Below::Depends),
        ("*.py", "~", Below::Depends),
        ("*.py", "/tmp", Below::No),
        ("**", "~", Below::Yes),
        ("~/.ssh/id_*", "~", Below::Yes),
        ("*.py !/vendor/**", "vendor", Below::No),
        ("/src/a !/src", ".", Below::No),
        ("/src !/src/a", "src", Below::Yes),
    ] {
        assert_eq!(globs(list).could_match_below(&at(folder), &roots()), expected, "{list} below {folder}");
    }
}

#[test]
fn partly_known_paths_need_text_that_points_at_a_glob() {
    let list = "schema.lock src/generated/** .claude/settings.json ~/.ssh/id_* !~/.ssh/*.pub .env* !.env.example";
    for (word, expected) in [
        ("$/schema.lock", true),
        ("$/../schema.lock", true),
        ("schema.$", true),
        ("src/generated/$", true),
        ("/h/p/src/generated/a$.rs", true),
        ("$/generated/a.rs", true),
        ("$/settings.json", true),
        (".claude/$", true),
        ("~/.ssh/$", true),
        ("/$/.ssh/id_rsa", true),
        (".env.$", true),
        ("$", false),
        ("/h/p/$", false),
        ("$/out.txt", false),
        ("$.json", false),
        ("src/$.rs", false),
        ("out/$", false),
        ("/tmp/$/schema.lock", false),
        (".claude/$.md", false),
        ("~/.ssh/$.pub", false),
        ("$/.env.example", false),
    ] {
        let (prefix, suffix) = word.split_once('$').unwrap();
        assert_eq!(globs(list).could_match_partly(prefix, suffix, &roots()), expected, "{word}");
    }
}

#[test]
fn needles_cover_every_glob_or_none() {
    assert_eq!(globs("*.{py,PYI} src/generated/** !x").needles(), Some(owned(".py .pyi generated")));
    assert_eq!(globs("*.py **").needles(), None);
    assert_eq!(globs("/Écoles/**").needles(), Some(owned("coles")));
}

#[test]
fn errors_name_the_glob() {
    for (list, index) in [("a [b", 1), ("../a", 0), ("a !", 1), ("!a", 0)] {
        assert_eq!(PathGlobs::new(&owned(list)).unwrap_err().0, index, "{list}");
    }
}

#[test]
fn survives_the_cache() {
    let list = globs("src/**/[a-c]?.rs !~/x");
    assert_eq!(postcard::from_bytes::<PathGlobs>(&postcard::to_stdvec(&list).unwrap()).unwrap(), list);
}

#[test]
fn a_glob_may_start_at_a_variable() {
    let set = Roots { variables: [("STATE".into(), vec!["/srv/s".into()])].into(), ..roots() };
    for case_blind in [false, true] {
        let globs = PathGlobs::with_case(&owned("$STATE/db $slug.tsx"), case_blind).unwrap();
        assert_eq!(globs.variables().collect::<Vec<_>>(), ["STATE"]);
        assert!(globs.matches("/srv/s/db", &set) && globs.matches(&at("routes/$slug.tsx"), &set));
        assert_eq!(globs.could_match_below("/srv", &set), Below::Yes);
        assert!(!globs.matches("/db", &roots()) && !globs.matches(&at("db"), &roots()));
    }
}
