//! Which source files name which, read from their text.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::LazyLock;

use regex::Regex;

static TESTS: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)#\[cfg\(test\)\]\s*mod \w+ \{").unwrap());
static INNERMOST_GROUP: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"((?-u:\w+::)+)\{([^{}]*)\}").unwrap());
static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u)(\w+::)+[\w*]+").unwrap());

/// A module's path from the crate's root, such as `["load", "cache"]`.
type Module = Vec<String>;

/// Inline tests come last in a file.
pub fn without_tests(text: &str) -> &str {
    let start = TESTS.find(text);
    &text[..start.map_or(text.len(), |start| start.start())]
}

/// The shortest circle through each file that is in one. Paths are from `src/`.
pub fn circles(files: BTreeMap<String, String>) -> Vec<String> {
    let modules: BTreeMap<Module, String> = files.into_iter().map(|(path, text)| (module_of(&path), text)).collect();
    let mut imports: BTreeMap<&Module, BTreeSet<&Module>> = BTreeMap::new();
    for (module, text) in &modules {
        let named = paths_in(without_tests(text)).into_iter().filter_map(|path| resolve(&path, module, &modules));
        imports.insert(module, named.filter(|other| *other != module).collect());
    }
    let mut circles = BTreeSet::new();
    for module in modules.keys() {
        let Some(mut circle) = shortest_circle(module, &imports) else { continue };
        let first = (0..circle.len()).min_by_key(|position| circle[*position]).unwrap();
        circle.rotate_left(first);
        circle.push(circle[0]);
        circles.insert(circle.iter().map(|module| module.join("::")).collect::<Vec<_>>().join(" -> "));
    }
    circles.into_iter().collect()
}

fn module_of(path: &str) -> Module {
    path.trim_end_matches(".rs").split('/').filter(|part| *part != "mod").map(str::to_owned).collect()
}

/// Every `a::b` path outside comments, with `{…}` groups written out.
fn paths_in(text: &str) -> Vec<String> {
    let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let mut code = code.join("\n");
    while INNERMOST_GROUP.is_match(&code) {
        let written_out = |group: &regex::Captures| {
            group[2]
                .split(',')
                .filter(|item| !item.trim().is_empty())
                .map(|item| format!("{}{},", &group[1], item.trim()))
                .collect::<String>()
        };
        code = INNERMOST_GROUP.replace_all(&code, written_out).into_owned();
    }
    PATH.find_iter(&code).map(|path| path.as_str().to_owned()).collect()
}

/// The deepest file that the path names. `None` for another crate's path, or one through an import.
fn resolve<'m>(path: &str, from: &Module, modules: &'m BTreeMap<Module, String>) -> Option<&'m Module> {
    let mut reached = from.clone();
    for part in path.split("::") {
        match part {
            "crate" => reached.clear(),
            "super" => _ = reached.pop(),
            "self" => {}
            name => {
                reached.push(name.to_owned());
                if !modules.contains_key(&reached) {
                    reached.pop();
                    break;
                }
            }
        }
    }
    modules.get_key_value(&reached).map(|(module, _)| module)
}

fn shortest_circle<'m>(
    start: &'m Module,
    imports: &BTreeMap<&Module, BTreeSet<&'m Module>>,
) -> Option<Vec<&'m Module>> {
    let mut seen = BTreeSet::new();
    let mut routes = VecDeque::from([vec![start]]);
    while let Some(route) = routes.pop_front() {
        for next in &imports[route.last()?] {
            if *next == start {
                return Some(route);
            }
            if seen.insert(*next) {
                routes.push_back([route.as_slice(), &[*next]].concat());
            }
        }
    }
    None
}
