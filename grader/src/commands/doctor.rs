//! `salto doctor`.

use std::fmt::Write;
use std::path::PathBuf;
use std::sync::Arc;

use salto_files::Store;
use salto_languages::{Builder, Options};
use salto_model::{ByteSize, Tier};
use salto_sandbox::{Config, Sandbox};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::status::Status;
use crate::{flags, output, session};

/// Show which sandboxes, languages and test frameworks work here, and how to get the others
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  salto doctor\n  salto doctor --json")]
pub struct Args {
    /// Check this sandbox [default: the strongest that works here]
    #[arg(long, value_name = "TIER", value_parser = flags::tier())]
    sandbox: Option<Tier>,
    /// A YAML file that adds languages or changes their commands
    #[arg(long, value_name = "FILE", env = "SALTO_LANGUAGES")]
    languages: Option<PathBuf>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Findings {
    format: u32,
    /// The tier that programs would run in; none if salto would refuse to run them.
    sandbox: Option<Tier>,
    tiers: Vec<TierFinding>,
    protections: Vec<salto_sandbox::Protection>,
    languages: Vec<Tool>,
    frameworks: Vec<Tool>,
    store: PathBuf,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct TierFinding {
    name: Tier,
    available: bool,
    reason: Option<String>,
    cure: Option<&'static str>,
}

/// A language or a test framework.
#[derive(Serialize)]
struct Tool {
    id: String,
    name: String,
    available: bool,
    version: Option<String>,
    cure: Option<String>,
}

pub fn run(args: Args) -> Result<Status> {
    let tried = Tier::ALL.map(|tier| (tier, Sandbox::new(&Config::new(tier))));
    let wanted = |tier: Tier| {
        args.sandbox
            .map_or(tier != Tier::None, |asked| asked == tier)
    };
    let chosen = tried
        .iter()
        .find_map(|(tier, sandbox)| sandbox.as_ref().ok().filter(|_| wanted(*tier)));

    let store = Arc::new(session::store()?);
    let options = Options {
        languages_file: args.languages,
        ..Options::default()
    };
    let builder = Builder::new(store.clone(), options)?;
    let mut sandbox = chosen.and_then(|chosen| Sandbox::new(&Config::new(chosen.tier())).ok());
    let frameworks = sandbox
        .as_mut()
        .map(|sandbox| builder.frameworks(sandbox))
        .unwrap_or_default();
    let frameworks = frameworks.into_iter().map(|framework| Tool {
        id: framework.id,
        name: framework.name,
        available: framework.version.is_ok(),
        cure: framework.version.as_ref().err().map(ToString::to_string),
        version: framework.version.ok(),
    });
    let languages = builder.toolchains().into_iter().map(|toolchain| {
        let fault =
            (sandbox.as_mut()).and_then(|sandbox| builder.check(sandbox, &toolchain.id).err());
        let missing = toolchain.version.as_ref().err().map(ToString::to_string);
        let cure = missing.or(fault.map(|fault| fault.to_string()));
        Tool {
            id: toolchain.id,
            name: toolchain.name,
            available: cure.is_none(),
            cure,
            version: toolchain.version.ok(),
        }
    });

    let confining = tried.iter().filter(|(tier, _)| *tier != Tier::None);
    let findings = Findings {
        format: salto_report::json::FORMAT,
        sandbox: chosen.map(Sandbox::tier),
        tiers: confining
            .map(|(tier, sandbox)| tier_finding(*tier, sandbox.as_ref().err()))
            .collect(),
        protections: chosen.map(Sandbox::protections).unwrap_or_default(),
        languages: languages.collect(),
        frameworks: frameworks.collect(),
        store: store.dir().to_string_lossy().into_owned().into(),
        warnings: warnings(&store, chosen),
    };
    if args.json {
        output::json(&findings)?;
    } else {
        output::text(&describe(&findings).map_err(Error::fault)?)?;
    }
    Ok(if chosen.is_some() {
        Status::Fine
    } else {
        Status::Finding
    })
}

fn warnings(store: &Store, chosen: Option<&Sandbox>) -> Vec<String> {
    let mut warnings = Vec::from_iter(store.trouble());
    if let Some(ceiling) =
        salto_sandbox::stack_ceiling().filter(|ceiling| *ceiling < ByteSize::mib(1024))
    {
        warnings.push(format!(
            "this shell has a hard stack limit of {ceiling}, which deep recursion may meet; \
             start salto from a shell where `ulimit -H -s` is unlimited"
        ));
    }
    if let Some(tree) = chosen
        .and_then(|sandbox| salto_sandbox::exposed_by(&Config::new(sandbox.tier()), store.dir()))
    {
        warnings.push(format!(
            "every program can read {}, and the store is within it; set SALTO_CACHE_DIR",
            tree.display()
        ));
    }
    warnings
}

fn tier_finding(name: Tier, error: Option<&salto_sandbox::Error>) -> TierFinding {
    let cure = match name {
        Tier::Namespaces => {
            "needs Linux 5.14 and unprivileged user namespaces, which Ubuntu 24.04 and Docker forbid by default; landlock does as well"
        }
        _ => {
            "needs Linux 5.13 with landlock in the `lsm=` boot parameter; in a container, Docker 23 or later"
        }
    };
    let reason = error.map(|error| match error {
        salto_sandbox::Error::Unavailable { reason, .. } => reason.clone(),
        other => other.to_string(),
    });
    TierFinding {
        name,
        available: error.is_none(),
        reason,
        cure: error.map(|_| cure),
    }
}

fn describe(findings: &Findings) -> Result<String, std::fmt::Error> {
    let mark = |present| if present { "yes" } else { "no " };
    let mut text = match findings.sandbox {
        Some(tier) => format!("Sandbox: {tier}\n"),
        None => {
            "Sandbox: unavailable. To run code that you trust without one, pass --sandbox none\n"
                .to_owned()
        }
    };
    for tier in &findings.tiers {
        let state = tier.reason.as_deref().unwrap_or("works here");
        writeln!(text, "  {}  {:11} {state}", mark(tier.available), tier.name)?;
        if let Some(cure) = tier.cure {
            writeln!(text, "{:19}{cure}", "")?;
        }
    }
    if !findings.protections.is_empty() {
        text += "\nProtections\n";
    }
    for protection in &findings.protections {
        writeln!(
            text,
            "  {}  {:11} {}",
            mark(protection.in_force),
            protection.name,
            protection.how
        )?;
    }
    for (heading, all) in [
        ("Languages", &findings.languages),
        ("Test frameworks", &findings.frameworks),
    ] {
        writeln!(text, "\n{heading}")?;
        for tool in all {
            let state = tool.cure.as_deref().or(tool.version.as_deref());
            writeln!(
                text,
                "  {}  {:11} {}",
                mark(tool.available),
                tool.name,
                state.unwrap_or_default()
            )?;
        }
    }
    writeln!(text, "\nStore: {}", findings.store.display())?;
    for warning in &findings.warnings {
        writeln!(text, "warning: {warning}")?;
    }
    Ok(text)
}
