//! Secrets that are known by their look alone: issuers' tokens and private keys.

use std::sync::LazyLock;

use super::found::{Named, range_in, split_where};

struct Shape {
    name: &'static str,
    prefix: &'static str,
    /// The fewest characters after the prefix.
    shortest: usize,
    /// What may follow the prefix besides letters and digits.
    punctuation: &'static str,
}

const fn shape(name: &'static str, prefix: &'static str, shortest: usize, punctuation: &'static str) -> Shape {
    Shape { name, prefix, shortest, punctuation }
}

const SHAPES: &[Shape] = &[
    shape("api-key", "sk-", 17, "_-"),
    shape("stripe-key", "sk_live_", 12, ""),
    shape("stripe-key", "sk_test_", 12, ""),
    shape("stripe-key", "rk_live_", 12, ""),
    shape("stripe-key", "rk_test_", 12, ""),
    shape("webhook-secret", "whsec_", 14, "+/="),
    shape("github-token", "ghp_", 16, ""),
    shape("github-token", "gho_", 16, ""),
    shape("github-token", "ghu_", 16, ""),
    shape("github-token", "ghs_", 16, ""),
    shape("github-token", "ghr_", 16, ""),
    shape("github-token", "github_pat_", 16, "_"),
    shape("gitlab-token", "glpat-", 14, "_-."),
    shape("gitlab-token", "glrt-", 20, "_-."),
    shape("slack-token", "xoxb-", 15, "-"),
    shape("slack-token", "xoxp-", 15, "-"),
    shape("slack-token", "xoxa-", 15, "-"),
    shape("slack-token", "xapp-", 15, "-"),
    shape("slack-webhook", "hooks.slack.com/services/", 24, "/"),
    shape("discord-webhook", "discord.com/api/webhooks/", 40, "/_-"),
    shape("aws-key-id", "AKIA", 16, ""),
    shape("aws-key-id", "ASIA", 16, ""),
    shape("google-key", "AIza", 16, "_-"),
    shape("google-token", "ya29.", 15, "_-."),
    shape("google-secret", "GOCSPX-", 20, "_-"),
    shape("npm-token", "npm_", 16, ""),
    shape("pypi-token", "pypi-", 15, "_-"),
    shape("rubygems-key", "rubygems_", 32, ""),
    shape("docker-token", "dckr_pat_", 20, "_-"),
    shape("hugging-face-token", "hf_", 17, ""),
    shape("groq-key", "gsk_", 32, ""),
    shape("xai-key", "xai-", 32, ""),
    shape("sendgrid-key", "SG.", 50, "_-."),
    shape("digitalocean-token", "dop_v1_", 32, ""),
    shape("shopify-token", "shpat_", 24, ""),
    shape("supabase-token", "sbp_", 32, ""),
    shape("supabase-key", "sb_secret_", 20, "_-"),
    shape("linear-key", "lin_api_", 32, ""),
    shape("vault-token", "hvs.", 24, "_-"),
    shape("doppler-token", "dp.st.", 32, "_-."),
    shape("tailscale-key", "tskey-", 24, "-"),
    shape("age-key", "AGE-SECRET-KEY-1", 40, ""),
    shape(JWT, "eyJ", 17, "_-."),
];

const JWT: &str = "jwt";
const SHORTEST_TOKEN: usize = 20;
/// Words and version numbers are shorter than this.
const UNBROKEN_RUN: usize = 16;
/// Keys are written 64 or 70 characters to a line.
const SHORTEST_KEY_LINE: usize = 32;

/// For each byte, the bytes that follow it at the start of some prefix, as bits. One pass then serves every shape.
static SECOND_BYTES: LazyLock<[u128; 256]> = LazyLock::new(|| {
    let mut table = [0; 256];
    for shape in SHAPES {
        if let [first, second, ..] = *shape.prefix.as_bytes()
            && let Some(bits) = table.get_mut(usize::from(first))
        {
            *bits |= 1 << second;
        }
    }
    table
});

pub fn find(text: &str) -> Vec<Named<'static>> {
    let mut found = Vec::new();
    if text.len() >= SHORTEST_TOKEN {
        find_tokens(text, &mut found);
        find_private_keys(text, &mut found);
    }
    found
}

fn find_tokens(text: &str, found: &mut Vec<Named>) {
    let second_bytes = &*SECOND_BYTES;
    // No text is read twice for one shape, so the time is linear.
    let mut read_to = [0; SHAPES.len()];
    for (start, &[first, second]) in text.as_bytes().array_windows().enumerate() {
        let may_start = second_bytes.get(usize::from(first)).is_some_and(|bits| (bits >> (second & 127)) & 1 == 1);
        if !may_start {
            continue;
        }
        let Some((before, token)) = text.split_at_checked(start) else { continue };
        if continues_a_word(before) {
            continue;
        }
        for (shape, read_to) in SHAPES.iter().zip(&mut read_to) {
            if start >= *read_to
                && let Some(body) = shape.body(token)
            {
                *read_to = range_in(text, body).end;
                if shape.fits(body) {
                    found.push(Named { range: start..*read_to, name: shape.name });
                }
            }
        }
    }
}

impl Shape {
    /// What follows the prefix, when the text starts with it.
    fn body<'t>(&self, text: &'t str) -> Option<&'t str> {
        let is_end = |it: char| !it.is_ascii_alphanumeric() && !self.punctuation.contains(it);
        Some(split_where(text.strip_prefix(self.prefix)?, is_end).0.trim_end_matches('.'))
    }

    fn fits(&self, body: &str) -> bool {
        // Any JSON in base64 starts as a JWT does, a source map for one.
        body.len() >= self.shortest && looks_random(body) && (self.name != JWT || body.contains('.'))
    }
}

/// A letter or digit that ends an escape (`\n`, `%20`, a terminal's colour) is not part of a word.
fn continues_a_word(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'\\', _] | [.., b'%', _, _] | [.., b'\\', b'x', _, _] | [.., b'\\', b'u', _, _, _, _] => false,
        [.., b'0'..=b'9' | b'[', b'm' | b'K'] => false,
        // An option with its value attached, as in `-tghp_…`.
        [.., b' ', b'-', _] => false,
        [.., last] => last.is_ascii_alphanumeric(),
        [] => false,
    }
}

/// Tells a token from a name that starts like one, such as `sk-learn-notes-2024`.
pub fn looks_random(text: &str) -> bool {
    let has = |text: &str, class: fn(&u8) -> bool| text.as_bytes().iter().any(class);
    if has(text, u8::is_ascii_digit) && has(text, u8::is_ascii_uppercase) && has(text, u8::is_ascii_lowercase) {
        return true;
    }
    let mut runs = text.split(|it: char| !it.is_ascii_alphanumeric());
    runs.any(|run| run.len() >= UNBROKEN_RUN && (has(run, u8::is_ascii_digit) || has(run, u8::is_ascii_uppercase)))
}

/// Each line of a key is a secret of its own, so that line numbers and the file names of a search survive.
fn find_private_keys(text: &str, found: &mut Vec<Named>) {
    const DASHES: &str = "-----";
    for (start, _) in text.match_indices("PRIVATE KEY") {
        let header = text.get(start + "PRIVATE KEY".len()..).unwrap_or_default();
        let Some(rest) = header.trim_start_matches(" BLOCK").strip_prefix(DASHES) else { continue };
        let before = text.get(..start).unwrap_or_default();
        if !before.rsplit('-').next().is_some_and(|label| label.starts_with("BEGIN ")) {
            continue;
        }
        let closed_body = rest.split_once(DASHES).filter(|(_, after)| after.starts_with("END")).map(|(body, _)| body);
        let body = rest.split(DASHES).next().unwrap_or_default();
        let mut follows_a_full_line = false;
        for line in body.split('\n').flat_map(|line| line.split("\\n")) {
            let runs = line.split(|it: char| !it.is_ascii_alphanumeric() && !"+/=".contains(it));
            let runs: Vec<&str> = runs.filter(|run| !run.is_empty()).collect();
            let full = runs.iter().find(|run| run.len() >= SHORTEST_KEY_LINE && run.contains(char::is_uppercase));
            // Only the last line is short. A key that was cut off has none.
            let is_last_line = follows_a_full_line && closed_body.is_some() && range_in(body, line).end < body.len();
            let from = match (full, runs.last()) {
                (Some(first), _) => first,
                (None, Some(last)) if is_last_line => last,
                (None, _) if follows_a_full_line => break,
                (None, _) => continue,
            };
            let end = range_in(text, runs.last().unwrap_or(from)).end;
            found.push(Named { range: range_in(text, from).start..end, name: "private-key" });
            follows_a_full_line = true;
        }
    }
}
