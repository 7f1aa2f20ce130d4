//! `salto worker`.

use std::time::Duration;

use salto_model::ByteSize;
use salto_queue::{Caps, Worker, WorkerOptions};

use crate::error::{Error, Result, refuse};
use crate::flags::{self, Running};
use crate::session::Session;
use crate::status::Status;
use crate::{interrupt, queue};

/// Judge submissions for other machines, which run grade, judge or verify with the same --queue
#[derive(clap::Args)]
#[command(after_help = "Examples:
  salto worker --queue nats://127.0.0.1:4222
  salto worker --queue tls://queue.example.org --queue-credentials secret.txt --jobs 8")]
#[command(mut_arg("queue", |arg| arg.required(true)), mut_arg("strict", |arg| arg.hide(true)))]
pub struct Args {
    /// This worker's name in the results [default: the host's name and the process id]
    #[arg(long)]
    name: Option<String>,
    /// Decline jobs whose time limit is above this [default: 600]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    max_time: Option<Duration>,
    /// Decline jobs whose memory or output limit is above this [default: 8192]
    #[arg(long, value_name = "MIB", value_parser = flags::mebibytes)]
    max_memory: Option<ByteSize>,
    #[command(flatten)]
    server: queue::Server,
    #[command(flatten)]
    running: Running,
}

pub fn run(args: Args) -> Result<Status> {
    if args.running.strict {
        refuse!("--strict belongs to grade, judge or verify, whose jobs carry it to the workers");
    }
    let session = Session::new(&args.running)?;
    let options = WorkerOptions {
        access: (args.server.access(&session)?)
            .ok_or_else(|| Error::mistake("a worker needs --queue"))?,
        name: args.name,
        caps: Caps {
            time: args.max_time.unwrap_or(Caps::default().time),
            memory: args.max_memory.unwrap_or(Caps::default().memory),
        },
        reuse: session.reuse,
    };
    let (worker, stop) = (Worker::new(&session.judge, options)?, interrupt::flag()?);
    let served = worker.serve(&stop, &|line| session.bar.say(line));
    served.map_err(salto_judge::Error::from)?;
    Ok(Status::Fine)
}
