//! The files that a tool other than the shell opens.

use serde_json::Value;

use super::file::File;
use crate::eval::sources::Sources;
use crate::event::Event;
use crate::event::tool::{self, ToolInput};
use crate::graph::Catalog;
use crate::pattern::glob::{self, InvalidGlob};
use crate::pattern::path;
use crate::shell::{Access, Tool};

pub fn of_tool(event: &Event, cwd: &str, catalog: &Catalog, sources: &dyn Sources) -> Vec<File> {
    let at = |path: &str, access| {
        let as_given = File::at(&path::absolute(path, cwd, sources.home()), access, sources.disk());
        // Some tools fold `..` by its text and some leave it to the system, so after a link both places count.
        let folded = path::normalize(path, cwd, sources.home());
        if as_given.spelled == folded || !as_given.is_known() {
            vec![as_given]
        } else {
            vec![as_given, File::at(&folded, access, sources.disk())]
        }
    };
    let joined = |texts: &[&str]| (!texts.is_empty()).then(|| texts.join("\n"));
    let mut files = Vec::new();
    match event.input() {
        ToolInput::Read { path } => files = at(path, Access::Read),
        ToolInput::Write { path, new, old } => {
            let with_texts = |file| File { new: joined(&new).map(Into::into), old: joined(&old), ..file };
            files.extend(at(path, Access::Write).into_iter().map(with_texts));
        }
        ToolInput::Search { path, glob } => {
            files.extend(at(path, Access::Read).into_iter().map(|file| File { recursive: true, ..file }));
            for glob in glob.into_iter().flat_map(picking_globs) {
                match glob::alternatives(glob) {
                    Ok(picked) => files.extend(picked.iter().flat_map(|it| at(&format!("{path}/{it}"), Access::Read))),
                    Err(cause @ (InvalidGlob::TooManyGroups | InvalidGlob::TooManyAlternatives)) => {
                        files.push(File::anywhere(Access::Read, cause.to_string()));
                    }
                    // The search itself refuses a glob that does not parse.
                    Err(_) => {}
                }
            }
        }
        ToolInput::Shell { .. } => {}
        ToolInput::Other(_) | ToolInput::Inert => {
            for name in event.tool().into_iter().flat_map(tool::names) {
                match catalog.tools.get(name) {
                    Ok(Some(entry)) => files.extend(declared(entry, &event.payload, at)),
                    Ok(None) => {}
                    Err(cause) => {
                        files.extend([Access::Read, Access::Write].map(|it| File::anywhere(it, cause.clone())))
                    }
                }
            }
        }
    }
    files
}

/// A search's `glob` may list several, and one that starts with `!` only leaves files out.
fn picking_globs(list: &str) -> impl Iterator<Item = &str> {
    let globs = list.split_whitespace().flat_map(|word| word.split(move |it| it == ',' && !word.contains('{')));
    globs.filter(|glob| !glob.is_empty() && !glob.starts_with('!'))
}

fn declared(entry: &Tool, payload: &Value, at: impl Fn(&str, Access) -> Vec<File>) -> Vec<File> {
    let content = texts(&entry.content, payload);
    let new: Option<std::rc::Rc<str>> = (!content.is_empty()).then(|| content.join("\n").into());
    let mut files = Vec::new();
    for (access, pointers) in
        [(Access::Read, &entry.reads), (Access::Write, &entry.writes), (Access::Remove, &entry.removes)]
    {
        for path in texts(pointers, payload).into_iter().filter(|path| !path.is_empty()) {
            let path = match url::Url::parse(path).ok().filter(|_| path.contains("://")) {
                Some(url) if url.scheme() == "file" => {
                    percent_encoding::percent_decode_str(url.path()).decode_utf8_lossy().into_owned()
                }
                Some(_) => continue,
                None => path.to_owned(),
            };
            files.extend(at(&path, access).into_iter().map(|file| File {
                declared: true,
                recursive: access == Access::Remove,
                new: new.clone().filter(|_| access == Access::Write),
                ..file
            }));
        }
    }
    files
}

fn texts<'p>(pointers: &[String], payload: &'p Value) -> Vec<&'p str> {
    let values = pointers.iter().filter_map(|pointer| payload.pointer(pointer));
    let items = values.flat_map(|value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice));
    items.filter_map(Value::as_str).collect()
}
