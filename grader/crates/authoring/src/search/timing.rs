//! Keeps track of the input on which a program is slowest, and measures how its time grows.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use salto_model::search::Slowest;
use salto_model::{Case, Verdict};
use salto_spec::{Family, Spec};

use super::supply::Shape;
use super::{Budget, InputSupply, NewCase, Search, Subject, size};
use crate::Error;

/// A time must be this far above the program's start-up time to say anything about its growth.
const MEASURABLE: Duration = Duration::from_millis(8);
/// A program that uses this share of its limit is worth climbing on before all families are tried.
const NEAR_LIMIT: f64 = 0.3;
/// A preview stands out if it takes this many times as long as the median one.
const SLOW_PREVIEW: f64 = 1.5;
/// How often a size is halved in search of two runs that finish.
const MOST_HALVINGS: usize = 6;

/// The times of one program on new cases. Several threads may record into it.
#[derive(Default)]
pub(crate) struct Timings<'s>(Mutex<Records<'s>>);

#[derive(Clone, Default)]
struct Records<'s> {
    slowest: Option<(Duration, NewCase<'s>)>,
    /// The slowest of the inputs that can be made again at another size.
    slowest_shape: Option<(Duration, Shape<'s>)>,
    /// The times of the previews that have not been compared yet.
    previews: Vec<(Duration, &'s Family)>,
    /// The shortest run, which is about the time that the program needs to start.
    start_up: Option<Duration>,
    largest_bytes: usize,
    runs: usize,
}

impl<'s> Timings<'s> {
    pub fn record(&self, new: &NewCase<'s>, cpu: Duration) {
        let mut records = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        records.runs += 1;
        records.start_up = Some(records.start_up.map_or(cpu, |least| least.min(cpu)));
        records.largest_bytes = records.largest_bytes.max(size(&new.case.input));
        if records.slowest.as_ref().is_none_or(|(most, _)| cpu > *most) {
            records.slowest = Some((cpu, new.clone()));
        }
        if let Some(shape) = new
            .shape
            .filter(|_| records.slowest_shape.is_none_or(|(most, _)| cpu > most))
        {
            records.slowest_shape = Some((cpu, shape));
        }
        let preview = new.shape.filter(|shape| shape.is_preview);
        records
            .previews
            .extend(preview.map(|shape| (cpu, shape.family)));
    }

    fn records(&self) -> Records<'s> {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    /// How many inputs the program was run on.
    pub fn runs(&self) -> usize {
        self.records().runs
    }

    /// The size of the largest input that the program was run on.
    pub fn largest_bytes(&self) -> usize {
        self.records().largest_bytes
    }

    /// Has `supply` make previews, and then begin with the families whose previews were slowest.
    pub fn rank_families(&self, supply: &mut InputSupply<'s>) {
        supply.ask_for_previews();
        let mut records = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut previews = std::mem::take(&mut records.previews);
        previews.sort_by_key(|&(cpu, _)| cpu);
        let Some(&(median, _)) = previews.get(previews.len() / 2) else {
            return;
        };
        for (cpu, family) in previews {
            let slowdown = cpu.div_duration_f64(median + MEASURABLE);
            if slowdown >= SLOW_PREVIEW {
                supply.prefer(family, slowdown);
            }
        }
    }

    /// Has `supply` look near the slowest input so far, if its time stands out from the noise.
    pub fn steer(&self, supply: &mut InputSupply<'s>, subject: &Subject) {
        let Records {
            slowest: Some((cpu, slowest)),
            start_up: Some(start_up),
            ..
        } = self.records()
        else {
            return;
        };
        let is_near_limit = cpu >= subject.limit(&slowest.case).mul_f64(NEAR_LIMIT);
        if cpu >= start_up + MEASURABLE && (is_near_limit || supply.has_tried_every_family()) {
            supply.climb_from(&slowest);
        }
    }

    /// The slowest input, with the growth of the time on its shape if `budget` allows measuring that.
    pub fn report(
        &self,
        search: &Search,
        spec: &Spec,
        subject: &Subject,
        budget: Budget,
    ) -> Result<Option<Slowest>, Error> {
        let Records {
            slowest: Some((cpu, new)),
            slowest_shape,
            start_up: Some(start_up),
            ..
        } = self.records()
        else {
            return Ok(None);
        };
        let growth = match slowest_shape.filter(|&(cpu, _)| cpu >= start_up + 2 * MEASURABLE) {
            Some((_, shape)) => growth(search, spec, subject, shape, start_up, budget)?,
            None => None,
        };
        Ok(Some(Slowest {
            limit: subject.limit(&new.case),
            cpu,
            growth,
            origin: new.origin,
            case: new.case,
        }))
    }
}

/// By what factor the time grows when the input doubles, at the largest sizes of `shape` that the
/// program finishes.
fn growth(
    search: &Search,
    spec: &Spec,
    subject: &Subject,
    shape: Shape,
    start_up: Duration,
    budget: Budget,
) -> Result<Option<f64>, Error> {
    let time_on = |case: &Case| {
        let run = || {
            subject
                .run(case, subject.limit(case))
                .filter(|result| result.verdict != Verdict::Tle)
                .map(|result| result.cpu)
        };
        let first = run()?;
        Some(
            if budget.is_spent() {
                first
            } else {
                run().map_or(first, |second| second.min(first))
            }
            .saturating_sub(start_up),
        )
    };
    let mut larger: Option<(usize, Duration)> = None;
    for halvings in (0..=MOST_HALVINGS).take_while(|_| !budget.is_spent()) {
        let Some(input) = spec.generate(
            shape.family,
            Some((shape.size >> halvings).max(1)),
            shape.seed,
        ) else {
            break;
        };
        let case = search.new_case(&spec.write(&input).into(), None)?;
        let Some(time) = case.as_ref().and_then(time_on) else {
            continue;
        };
        if let Some((larger_size, larger_time)) = larger {
            let doublings = (larger_size as f64 / input.size() as f64).log2();
            let is_telling = doublings >= 0.4 && time >= MEASURABLE / 2;
            return Ok(is_telling.then(|| larger_time.div_duration_f64(time).powf(1.0 / doublings)));
        }
        larger = Some((input.size(), time));
    }
    Ok(None)
}
