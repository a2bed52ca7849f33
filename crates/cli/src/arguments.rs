//! The command line.

use plansift_core::report::gate;
use std::path::PathBuf;

use clap::{Parser, ValueEnum};

const EXAMPLES: &str = "\
Examples:
  terraform plan -out=tfplan && terraform show -json tfplan | plansift
  plansift plan.json --format markdown > comment.md
  plansift plan.json --ignore 'azurerm_application_gateway.main=[probe, tags[\"owner\"]]'
  plansift tfplan --fail-on data-loss,error
  plansift tfplan --since approved.json --fail-on new,different,gone
  plansift plan.json --trace https://shop.example.com/cart

Exit codes:
  0  A report was printed
  1  An input, a list or the usage was refused
  2  With --detailed-exitcode: real or unknown changes, or an errored or incomplete plan
  3  With --detailed-exitcode: an error finding; with --fail-on: the gate tripped

Colours follow NO_COLOR and CLICOLOR_FORCE. Sensitive values are always masked.";

/// Shows what a Terraform plan really changes, without the spurious recreations.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    /// A plan (binary, JSON or text), an archive or folder with plans, or a saved report; `-` is standard input
    #[arg(value_name = "PLAN", default_value = "-")]
    pub plans: Vec<PathBuf>,

    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,

    /// Show the next plan as if the resource had this `ignore_changes` list; may be repeated
    #[arg(long, value_name = "ADDRESS=LIST")]
    pub ignore: Vec<String>,

    /// Read the `ignore_changes` in force from this root module and its local modules
    #[arg(long, value_name = "DIR")]
    pub config: Option<PathBuf>,

    /// Output of `terraform providers schema -json`, for a provider that is not built in
    #[arg(long, value_name = "FILE")]
    pub schema: Vec<PathBuf>,

    /// Follow this URL through each Application Gateway, before and after; may be repeated
    #[arg(long, value_name = "URL")]
    pub trace: Vec<String>,

    /// Mark each change as new, different or as before, against this plan or saved report
    #[arg(long, value_name = "EARLIER")]
    pub since: Option<PathBuf>,

    /// Exit with 3 on these finding codes, severities and actions, or on `new`, `different` and `gone`
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = gate_word, conflicts_with = "ignore")]
    pub fail_on: Vec<String>,

    /// Exit with 2 for changes and 3 for an error finding
    #[arg(long)]
    pub detailed_exitcode: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// For a terminal
    Text,
    /// For a pull request, within GitHub's size limit
    Markdown,
    /// The full report, which the page opens too
    Json,
}

fn gate_word(word: &str) -> Result<String, String> {
    let word = word.trim();
    match gate::words().min_by_key(|known| strsim::damerau_levenshtein(word, known)) {
        Some(nearest) if nearest != word => Err(format!(
            "it is no finding code, severity or action. The nearest is `{nearest}`."
        )),
        _ => Ok(word.to_owned()),
    }
}
