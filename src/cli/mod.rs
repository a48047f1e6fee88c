//! The `placeground` command. All input, output and threads are here.

mod check;
mod compare;
mod examples;
mod import;
mod input;
mod link;
mod memory;
mod run;
mod seeds;
mod sweep;
mod table;
mod terminal;

pub use memory::Limited;

use clap::{CommandFactory, Parser, Subcommand, ValueEnum};
use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

/// See where a cluster scheduler puts work, and why.
///
/// FILE is a scenario in YAML or JSON, a share link, `example:NAME`, or `-` for standard input.
/// Exit status: 0 done, 1 `check` failed, 2 bad input or usage.
#[derive(Parser)]
#[command(version, verbatim_doc_comment)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run a scenario, and show what lands where
    Run(run::Arguments),
    /// Find how likely each final layout is
    Sweep(sweep::Arguments),
    /// Check that every `expect` holds
    Check(check::Arguments),
    /// Set two to four policies, or variants of a scenario, side by side
    Compare(compare::Arguments),
    /// Rebuild a live cluster as a scenario, from the output of Nomad's API or of kubectl
    Import(import::Arguments),
    /// Make a share link
    Link(link::Arguments),
    /// List the examples that are built in, or print one
    Examples { name: Option<String> },
    /// Print a JSON Schema of the scenario file, for editors
    Schema,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
}

/// Why a command ends with status 2.
enum Failure {
    Input(String),
    Output(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Input(message) => f.write_str(message),
            Self::Output(error) => write!(f, "cannot write the output: {error}"),
        }
    }
}

impl Failure {
    fn report(&self) {
        terminal::tell("error", &self.to_string());
    }
}

fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut serializer = serde_json::Serializer::with_formatter(&mut *out, terminal::TameJson);
    value.serialize(&mut serializer)?;
    writeln!(out)
}

pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let mut out = BufWriter::new(terminal::Unheeded(io::stdout().lock()));
    let done = |()| ExitCode::SUCCESS;
    let status = match command {
        Command::Run(arguments) => run::main(&arguments, &mut out).map(done),
        Command::Sweep(arguments) => sweep::main(&arguments, &mut out).map(done),
        Command::Check(arguments) => check::main(&arguments, &mut out),
        Command::Compare(arguments) => compare::main(&arguments, &mut out).map(done),
        Command::Examples { name } => examples::main(name.as_deref(), &mut out).map(done),
        Command::Schema => writeln!(out, "{:#}", crate::scenario::schema().as_value())
            .map(done)
            .map_err(Failure::from),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), env!("CARGO_PKG_NAME"), &mut script);
            out.write_all(&script).map(done).map_err(Failure::from)
        }
        Command::Import(arguments) => import::main(&arguments, &mut out).map(done),
        Command::Link(arguments) => link::main(&arguments, &mut out).map(done),
    };
    match out.flush().map_err(Failure::from).and(status) {
        Ok(status) => status,
        Err(failure) => {
            failure.report();
            ExitCode::from(2)
        }
    }
}
