//! Commands that take a password after an option whose name does not say so.

use super::values::value_at;

struct PasswordOption {
    /// A word of the command, such as the program's name.
    commands: &'static [&'static str],
    options: &'static [&'static str],
    /// Whether the password may be the next word, and not only attached to the option.
    may_be_apart: bool,
}

const PASSWORD_OPTIONS: &[PasswordOption] = &[
    PasswordOption {
        commands: &["mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlsh", "mariadb", "mariadb-dump"],
        options: &["-p"],
        may_be_apart: false,
    },
    PasswordOption { commands: &["7z", "7za", "rar", "unrar"], options: &["-p"], may_be_apart: false },
    PasswordOption {
        commands: &["login", "sshpass", "mongo", "mongosh", "mongodump", "mongorestore", "twine", "cqlsh"],
        options: &["-p"],
        may_be_apart: true,
    },
    PasswordOption { commands: &["redis-cli", "valkey-cli"], options: &["-a", "--pass"], may_be_apart: true },
    PasswordOption {
        commands: &["sqlcmd", "bcp", "zip", "unzip", "ipmitool", "mosquitto_pub", "mosquitto_sub"],
        options: &["-P"],
        may_be_apart: true,
    },
    PasswordOption {
        commands: &["ldapsearch", "ldapadd", "ldapmodify", "add-generic-password", "add-internet-password"],
        options: &["-w"],
        may_be_apart: true,
    },
    PasswordOption { commands: &["ssh-keygen"], options: &["-N", "-P"], may_be_apart: true },
    PasswordOption { commands: &["openssl"], options: &["-k"], may_be_apart: true },
    PasswordOption { commands: &["keytool", "jarsigner"], options: &["-storepass", "-keypass"], may_be_apart: true },
    PasswordOption { commands: &["secret"], options: &["-b", "--body", "--value"], may_be_apart: true },
    PasswordOption {
        commands: &["secretsmanager", "put-parameter"],
        options: &["--secret-string", "--value"],
        may_be_apart: true,
    },
];

/// What is known of the command whose words are being read.
#[derive(Default)]
pub struct Command {
    takes: Option<&'static PasswordOption>,
}

impl Command {
    /// `from_word` is the text from the word's start.
    pub fn password_at<'t>(&mut self, word: &str, from_word: &'t str) -> Option<&'t str> {
        let Some(takes) = self.takes else {
            self.takes = PASSWORD_OPTIONS.iter().find(|takes| takes.commands.contains(&word));
            return None;
        };
        let after = takes.options.iter().find_map(|option| from_word.strip_prefix(option))?;
        if after.starts_with(' ') && !takes.may_be_apart {
            return None;
        }
        // A later `-p` is the port of the program that `sshpass` starts.
        if takes.options.len() == 1 {
            self.takes = None;
        }
        value_at(after.trim_start_matches([' ', '='])).filter(|value| !value.starts_with('-'))
    }
}
