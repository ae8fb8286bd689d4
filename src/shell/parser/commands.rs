//! Lists, pipelines, and simple and compound commands.

use std::rc::Rc;

use super::state::{Parsed, Parser, ends_word, in_name, is_name};
use crate::shell::ast::{Arm, Assignment, Command, Joint, Kind, List, Part, Pipeline, Redirect, Statement, Word};

const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

impl Parser<'_> {
    pub(super) fn whole(&mut self) -> Parsed<List> {
        let list = self.list()?;
        if self.peek().is_some() { Err(self.unexpected()) } else { Ok(list) }
    }

    pub(super) fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.eat("\n") {
            self.heredoc_bodies()?;
            self.skip_blanks();
        }
        Ok(())
    }

    pub(super) fn list(&mut self) -> Parsed<List> {
        let mut list = Vec::new();
        loop {
            self.skip_lines()?;
            if matches!(self.peek(), None | Some(')')) || self.at_arm_end() || self.at_closer() {
                return Ok(list);
            }
            let pipelines = self.pipelines()?;
            // `&!` and `&|` are zsh's.
            let background = self.eat("&!") || self.eat("&|") || self.eat("&");
            list.push(Statement { pipelines, background });
            if !(background || self.peek() == Some('\n') || !self.at_arm_end() && self.eat(";")) {
                return Ok(list);
            }
        }
    }

    fn at_closer(&self) -> bool {
        CLOSERS.iter().any(|closer| self.at_keyword(closer))
    }

    fn at_arm_end(&self) -> bool {
        self.rest().starts_with(";;") || self.rest().starts_with(";&")
    }

    fn list_until(&mut self, keyword: &'static str) -> Parsed<List> {
        let list = self.list()?;
        self.expect_keyword(keyword)?;
        Ok(list)
    }

    fn pipelines(&mut self) -> Parsed<Vec<Pipeline>> {
        let mut pipelines = vec![self.pipeline(Joint::First)?];
        loop {
            let joint = if self.eat("&&") {
                Joint::And
            } else if self.eat("||") {
                Joint::Or
            } else {
                return Ok(pipelines);
            };
            self.skip_lines()?;
            pipelines.push(self.pipeline(joint)?);
        }
    }

    fn pipeline(&mut self, joint: Joint) -> Parsed<Pipeline> {
        let mut pipeline = Pipeline::of(joint, Vec::new());
        loop {
            if self.eat_keyword("!") {
                pipeline.negated = true;
            } else if self.eat_time() {
                pipeline.timed = true;
            } else {
                break;
            }
        }
        loop {
            pipeline.commands.push(self.nested(Self::command)?);
            self.skip_blanks();
            if self.rest().starts_with("||") || !self.eat("|") {
                return Ok(pipeline);
            }
            pipeline.pipes_errors |= self.eat("&");
            self.skip_lines()?;
        }
    }

    /// With options that the keyword lacks, or with no command, `time` is read as the program of that name.
    fn eat_time(&mut self) -> bool {
        let start = self.at;
        if !self.eat_keyword("time") {
            return false;
        }
        self.eat_keyword("-p");
        self.skip_blanks();
        if matches!(self.peek(), None | Some('-' | '\n' | ';')) {
            self.at = start;
        }
        self.at != start
    }

    fn command(&mut self) -> Parsed<Command> {
        self.skip_blanks();
        let start = self.at;
        let mut redirects = Vec::new();
        let kind = match self.compound()? {
            Some(kind) => kind,
            None => self.simple(&mut redirects)?,
        };
        while let Some(redirect) = self.redirect()? {
            redirects.push(redirect);
        }
        Ok(Command { kind, redirects, source: Rc::clone(self.source), span: start..self.at })
    }

    fn compound(&mut self) -> Parsed<Option<Kind>> {
        let kind = if self.at_arithmetic() {
            Kind::Test(vec![self.arithmetic_word()?])
        } else if self.eat("(") {
            let body = self.list()?;
            self.expect(")")?;
            Kind::Subshell(body)
        } else if self.eat_keyword("{") {
            Kind::Group(self.list_until("}")?)
        } else if self.eat_keyword("if") {
            self.conditional()?
        } else if self.eat_keyword("while") || self.eat_keyword("until") {
            Kind::While { test: self.list_until("do")?, body: self.list_until("done")? }
        } else if self.at_keyword("repeat") {
            return self.repeat();
        } else if self.eat_keyword("for") || self.eat_keyword("select") {
            self.for_loop()?
        } else if self.eat_keyword("case") {
            self.case()?
        } else if self.eat_keyword("[[") {
            self.test()?
        } else if self.eat_keyword("function") {
            self.skip_blanks();
            let name = self.take_while(|character| !ends_word(character));
            self.eat_empty_parentheses();
            self.function(name)?
        } else if self.eat_keyword("coproc") {
            self.coprocess()?
        } else if self.at_closer() {
            return Err(self.unexpected());
        } else {
            return Ok(None);
        };
        Ok(Some(kind))
    }

    fn conditional(&mut self) -> Parsed<Kind> {
        let mut arms = vec![Arm { test: self.list_until("then")?, body: self.list()? }];
        while self.eat_keyword("elif") {
            arms.push(Arm { test: self.list_until("then")?, body: self.list()? });
        }
        let otherwise = if self.eat_keyword("else") { self.list()? } else { Vec::new() };
        self.expect_keyword("fi")?;
        Ok(Kind::If { arms, otherwise })
    }

    /// zsh's `repeat COUNT COMMAND`. Without a count and a command, it is a program of that name.
    fn repeat(&mut self) -> Parsed<Option<Kind>> {
        let start = self.at;
        self.eat_keyword("repeat");
        self.skip_blanks();
        if !self.peek().is_some_and(|first| first.is_ascii_digit() || first == '$') {
            self.at = start;
            return Ok(None);
        }
        let count = self.word()?;
        let span = count.span.clone();
        let count =
            Command { kind: Kind::Test(vec![count]), redirects: Vec::new(), source: Rc::clone(self.source), span };
        let test = vec![Statement { pipelines: vec![Pipeline::of(Joint::First, vec![count])], background: false }];
        self.eat(";");
        self.skip_lines()?;
        let body = if self.eat_keyword("do") {
            self.list_until("done")?
        } else {
            vec![Statement { pipelines: self.pipelines()?, background: false }]
        };
        Ok(Some(Kind::While { test, body }))
    }

    fn for_loop(&mut self) -> Parsed<Kind> {
        self.skip_blanks();
        let name = self.take_while(in_name).to_owned();
        let mut values = None;
        if name.is_empty() {
            values = Some(vec![self.arithmetic_word()?]);
        }
        self.skip_lines()?;
        if self.eat_keyword("in") {
            let words = values.insert(Vec::new());
            while self.at_word() {
                words.push(self.word()?);
            }
        } else if self.peek() == Some('(') {
            values = Some(self.array()?);
        }
        self.eat(";");
        self.skip_lines()?;
        let body = if self.eat_keyword("{") {
            self.list_until("}")?
        } else if self.eat_keyword("do") {
            self.list_until("done")?
        } else {
            // zsh takes one command with no `do`.
            vec![Statement { pipelines: self.pipelines()?, background: false }]
        };
        Ok(Kind::For { name, values, body })
    }

    fn case(&mut self) -> Parsed<Kind> {
        let mut words = vec![self.word()?];
        let mut branches = Vec::new();
        self.skip_lines()?;
        self.expect_keyword("in")?;
        self.skip_lines()?;
        while !self.eat_keyword("esac") {
            self.eat("(");
            loop {
                words.push(self.word()?);
                self.skip_blanks();
                if !self.eat("|") {
                    break;
                }
            }
            self.expect(")")?;
            branches.push(self.list()?);
            if !(self.eat(";;&") || self.eat(";;") || self.eat(";&") || self.at_keyword("esac")) {
                return Err(self.missing("esac"));
            }
            self.skip_lines()?;
        }
        Ok(Kind::Case { words, branches })
    }

    fn test(&mut self) -> Parsed<Kind> {
        let mut words = Vec::new();
        loop {
            self.skip_lines()?;
            if self.eat_keyword("]]") {
                return Ok(Kind::Test(words));
            } else if self.at_word() {
                words.push(self.word()?);
            } else if self.next().is_none() {
                return Err(self.missing("]]"));
            }
        }
    }

    fn coprocess(&mut self) -> Parsed<Kind> {
        self.skip_blanks();
        let start = self.at;
        self.take_while(in_name);
        self.skip_blanks();
        if !matches!(self.peek(), Some('{' | '(')) {
            self.at = start;
        }
        Ok(Kind::Subshell(vec![Statement { pipelines: vec![self.pipeline(Joint::First)?], background: true }]))
    }

    fn eat_empty_parentheses(&mut self) -> bool {
        let start = self.at;
        self.skip_blanks();
        let opened = self.eat("(");
        self.skip_blanks();
        if !(opened && self.eat(")")) {
            self.at = start;
        }
        self.at != start
    }

    fn function(&mut self, name: &str) -> Parsed<Kind> {
        self.skip_lines()?;
        Ok(Kind::Function { name: name.to_owned(), body: Rc::new(self.nested(Self::command)?) })
    }

    fn simple(&mut self, redirects: &mut Vec<Redirect>) -> Parsed<Kind> {
        let (mut assignments, mut words) = (Vec::new(), Vec::new());
        loop {
            if let Some(redirect) = self.redirect()? {
                redirects.push(redirect);
            } else if !self.at_word() {
                break;
            } else if words.is_empty()
                && let Some(assignment) = self.assignment()?
            {
                assignments.push(assignment);
            } else {
                let word = self.word()?;
                if words.is_empty()
                    && let Some(name) = word.bare()
                    && self.eat_empty_parentheses()
                {
                    return self.function(name);
                }
                words.push(word);
            }
        }
        if assignments.is_empty() && words.is_empty() && redirects.is_empty() {
            return Err(self.unexpected());
        }
        Ok(Kind::Simple { assignments, words })
    }

    fn assignment(&mut self) -> Parsed<Option<Assignment>> {
        let start = self.at;
        let name = self.take_while(in_name);
        let rest = self.rest();
        let first_word = rest.strip_prefix('[').and_then(|inside| inside.split(ends_word).next());
        let subscripted = first_word.is_some_and(|word| word.contains("]=") || word.contains("]+="));
        if is_name(name) && subscripted {
            let Word { parts, span } = self.word()?;
            let parts = vec![Part::Computed { inner: parts, shown: self.since(start).to_owned() }];
            return Ok(Some(Assignment { name: name.to_owned(), appends: false, value: Word { parts, span } }));
        }
        let appends = self.eat("+");
        if !(is_name(name) && self.eat("=")) {
            self.at = start;
            return Ok(None);
        }
        Ok(Some(Assignment { name: name.to_owned(), appends, value: self.value()? }))
    }
}
