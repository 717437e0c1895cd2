//! The list of commands in `cabinet --help`, grouped by who needs them. clap has only one list.

use std::fmt::Write;

use clap::Command;
use clap::builder::StyledStr;

const GROUPS: [(&str, &[&str]); 5] = [
    ("Day to day", &["status", "config", "scores", "service", "view", "screenshot", "help"]),
    ("Money and backups", &["audits", "collect", "credits", "backup", "restore"]),
    (
        "Setting up and finding faults",
        &[
            "setup",
            "doctor",
            "check",
            "reload",
            "inputs",
            "map",
            "calibrate",
            "play",
            "tune",
            "words",
            "run",
        ],
    ),
    ("Trying it on a PC", &["sim"]),
    ("For developers", &["script", "gallery", "bench"]),
];
/// clap adds `help` itself, too late for its description to be read here.
const ABOUT_HELP: &str = "Print this message, or the help of one command";

pub fn grouped(cabinet: Command) -> Command {
    let (header, literal) = (cabinet.get_styles().get_header(), cabinet.get_styles().get_literal());
    let mut list = StyledStr::new();
    for (heading, names) in GROUPS {
        _ = writeln!(list, "{header}{heading}:{header:#}");
        for name in names {
            let about = cabinet.find_subcommand(name).and_then(Command::get_about);
            let about = about.map_or(ABOUT_HELP.into(), ToString::to_string);
            _ = writeln!(list, "  {literal}{name:10}{literal:#}  {about}");
        }
        _ = writeln!(list);
    }
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{}\
         {header}Options:{header:#}\n{{options}}{{after-help}}",
        list.ansi()
    );
    cabinet.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_public_command_is_listed_once_on_a_line_that_fits() {
        let mut cabinet = grouped(crate::cli::CommandLine::command());
        let help = cabinet.render_help().to_string();
        let public = cabinet.get_subcommands().filter(|command| !command.is_hide_set());
        let mut public: Vec<_> = public.map(Command::get_name).collect();
        let mut listed = GROUPS.map(|(_, names)| names).concat();
        public.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, public);
        assert!(public.iter().all(|name| help.contains(&format!("\n  {name} "))), "{help}");
        assert!(help.lines().all(|line| line.chars().count() <= 100), "{help}");
    }
}
