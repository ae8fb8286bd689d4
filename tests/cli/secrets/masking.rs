use capt_hook::secret::{mask, mask_prose, mask_value};
use serde_json::json;

/// `§` stands for the secret.
const ANNOUNCED: &[&str] = &[
    "AWS_SECRET_ACCESS_KEY=§ aws s3 ls",
    "SECRET_KEY_BASE=§ rails s",
    "API_TOKEN_V2=§",
    "GITHUB_TOKEN_READONLY=§ make",
    "export PGPASSWORD='§'; psql",
    "MYSQL_PWD=$'§' mysql",
    r"printf 'a=1\nDB_PASS=§\n' > .env",
    "echo ${API_KEY:-§}",
    "+password = \"§\"\n-secret: §\n",
    "token := \"§\"",
    "api_key: str = '§'",
    "'password' => '§',",
    "os.environ[\"TOKEN\"] = \"§\"",
    "<password>§</password>",
    "- name: DB_PASSWORD\n  value: §\n",
    r#"-d "{\"apiKey\": \"§\"}""#,
    "Server=db;Password=§;AccountKey=§;",
    "kubectl create secret generic db --from-literal=password=§",
    "login --password § --token=§ -v",
    "aws configure set aws_secret_access_key §",
    "npm config set //registry.example.com/:_authToken §",
    "machine example.com login me password §",
    "ALTER USER app WITH PASSWORD '§'",
    "CREATE USER app IDENTIFIED BY '§'",
    "curl -H 'Authorization: §' -H 'X-Api-Key: §' x",
    "curl --oauth2 'Bearer §'",
    "curl -u me:§ 'https://x/?token=§&a=b&key=§'",
    "curl -su me:§ x; curl -ume:§ x; curl --user 'me:§' x; curl -u §: x",
    "psql postgres://me:§@db:5432/app redis://:§@cache",
    "git clone https://§@example.com/a.git",
    "mysql -u root -p§ app; docker exec db /usr/bin/mysqldump -p'§' app",
    "docker login -u me -p § example.com",
    "sshpass -p § ssh -p 22 host",
    "redis-cli -h db \\\n -a § ping",
    "sqlcmd -U sa -P §",
    "openssl rsa -passin pass:§",
    "gh secret set DEPLOY --body §",
    "echo '§' | docker login --password-stdin",
];

/// `§` stands for a token that nothing announces.
const AROUND_A_TOKEN: &[&str] = &[
    "echo § | é",
    r"printf 'a\n§\t§'",
    "${T:-§}",
    "-§\n+§",
    "see §.",
    "a%20§",
    "\u{1b}[01;31m\u{1b}[K§\u{1b}[m",
    "backup_§",
    "é§é",
];

pub fn github_token() -> String {
    format!("ghp_{}", "Zq7x".repeat(9))
}

#[test]
fn an_announced_secret_is_hidden_and_the_rest_kept() {
    for form in ANNOUNCED {
        for secret in ["hunter2", "Tr0ub4dor-x_9"] {
            assert_eq!(mask(&form.replace('§', secret)), form.replace('§', "MASKED"));
            assert_eq!(mask_prose(&form.replace('§', secret)), form.replace('§', "MASKED"));
        }
    }
    assert_eq!(mask(r#"TOKEN="two \" wörds" a://u:p@ss@h"#), r#"TOKEN="MASKED" a://u:MASKED@h"#);
}

#[test]
fn a_long_value_is_hidden_to_its_end() {
    assert_eq!(mask(&format!("TLS_KEY={} make", "Ab1+".repeat(2000))), "TLS_KEY=MASKED make");
}

#[test]
fn a_token_is_hidden_wherever_it_stands() {
    let jwt = format!("eyJ{0}.eyJ{0}.{0}", "hbG1".repeat(5));
    for token in [github_token(), format!("sk-ant-api03-{}", "a-B_3".repeat(9)), format!("AKIA{}", "Q7".repeat(8)), jwt]
    {
        for form in AROUND_A_TOKEN {
            assert_eq!(mask(&form.replace('§', &token)), form.replace('§', "MASKED"));
        }
    }
}

#[test]
fn a_private_key_loses_each_of_its_lines() {
    let line = "Ab+/".repeat(16);
    for form in [
        "-----BEGIN PRIVATE KEY-----\n§\n§\n¶\n-----END PRIVATE KEY-----\nnext",
        r#""-----BEGIN RSA PRIVATE KEY-----\n§\n¶\n-----END RSA PRIVATE KEY-----\n""#,
        "a.pem:1:-----BEGIN EC PRIVATE KEY-----\na.pem:2:§\na.pem:3:¶\na.pem:4:-----END EC PRIVATE KEY-----",
        "-----BEGIN OPENSSH PRIVATE KEY-----\n§\nthe rest was cut",
    ] {
        assert_eq!(mask(&form.replace('§', &line).replace('¶', "Ab==")), form.replace(['§', '¶'], "MASKED"));
    }
}

#[test]
fn ordinary_text_is_untouched() {
    for text in [
        "git push -u origin main && rm -rf token/ secret",
        "TOKEN=$(cat file) KEY_FILE=a max_tokens=5 PWD=/srv curl http://localhost:8080/a@b",
        "TOKEN= rm -rf build; cat sk-learn-notes-for-the-team-2024.md",
        "docker login --password-stdin --token --verbose",
        "mysql -p app; mkdir -p out; docker run -u 1000:1000 -p 80:80 app",
        "curl -H \"Authorization: Bearer $TOKEN\" -u \"me:$PASSWORD\" ssh://git@example.com/a",
        "grep -rn API_KEY src; sort --key=2 a; echo $npm_config_user_agent",
        "sourceMappingURL=data:application/json;base64,eyJ2ZXJzaW9uIjozLCJzb3VyY2VzIjpbXX0",
    ] {
        assert_eq!(mask(text), text);
    }
}

#[test]
fn a_refusal_after_a_label_reaches_the_judge() {
    for text in [
        "Authorization: denied, do not push.",
        "It's a secret: don't post it",
        "token: 不要推送到主分支",
        "TOKEN='wait, do not push",
    ] {
        assert_eq!(mask_prose(text), text);
    }
}

#[test]
fn fields_are_hidden_by_name_at_any_depth() {
    let input = |secret: &str| {
        json!({
            "input": [{"api_key": secret, "command": format!("TOKEN={secret} make")}], "max_tokens": 5,
            "args": ["--password", secret, "db"], "env": [{"name": "DB_PASSWORD", "value": secret}],
        })
    };
    let mut value = input("abc");
    mask_value(&mut value);
    assert_eq!(value, input("MASKED"));
}

proptest::proptest! {
    #[test]
    fn any_mix_of_signs_keeps_a_token_hidden(
        noise in r#"(token|-u|mysql|-p|echo|://|[=:"'\\ @$é\n|<>{}]|PRIVATE KEY-----|-----BEGIN |sk-){0,12}"#
    ) {
        let masked = mask(&format!("{noise} {} {noise}", github_token()));
        proptest::prop_assert!(!masked.contains("Zq7x"), "{}", masked);
    }
}
