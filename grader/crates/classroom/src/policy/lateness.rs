//! How late one upload is, and what that costs.

use jiff::SignedDuration;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use salto_model::class::{Concern, Lateness, Timing};

use super::{LateRules, Policy};
use crate::students::Person;
use crate::time::{Deadline, Moment};

/// The world's clocks are between this far behind UTC and this far ahead.
const FURTHEST_WEST: SignedDuration = SignedDuration::from_hours(-12);
const FURTHEST_EAST: SignedDuration = SignedDuration::from_hours(14);
const DAY: u64 = 24 * 3600;

impl Policy {
    /// `due`, in the class's zone unless it names its own.
    pub(super) fn in_zone(&self, due: &Deadline) -> Deadline {
        Deadline {
            clock: due.clock,
            zone: due.zone.as_ref().or(self.zone()).cloned(),
        }
    }

    /// The timing of `person`'s upload, and what the teacher should check in it. `own_due` is their
    /// extension. `None` if the policy says nothing of time.
    pub(super) fn timing(
        &self,
        person: &Person,
        own_due: Option<&Deadline>,
    ) -> Option<(Timing, Option<Concern>)> {
        let rules = self.late.unwrap_or_default();
        let due = own_due.or(self.due.as_ref().map(|due| &due.0));
        let due = due.map(|due| self.in_zone(due));
        if due.is_none() && !(person.student.late && rules.has_penalty()) {
            return None;
        }
        let mut timing = Timing {
            due: due.as_ref().map(ToString::to_string),
            is_extension: own_due.is_some(),
            ..Timing::default()
        };
        let clock = person
            .time
            .map(|(time, _)| self.on_clock(time, due.as_ref()));
        if let Some(((clock, is_utc), (_, source))) = clock.zip(person.time) {
            let form = if clock.second() == 0 {
                "%Y-%m-%d %H:%M"
            } else {
                "%Y-%m-%d %H:%M:%S"
            };
            let zone = if is_utc { " UTC" } else { "" };
            timing.upload = Some((format!("{}{zone}", clock.strftime(form)), source));
        }
        let mut concern = None;
        match clock.zip(due) {
            Some(((clock, false), due)) => {
                timing.lateness = rules.lateness(clock.duration_since(due.clock));
            }
            Some(((utc, true), due)) => {
                let delay = utc.duration_since(due.clock);
                timing.lateness = rules.lateness(delay + FURTHEST_WEST);
                let worst = rules.lateness(delay + FURTHEST_EAST);
                let outcome = |own| (matches!(own, Lateness::Days(_)), rules.penalty(own));
                if outcome(worst) != outcome(timing.lateness) {
                    concern = Some(Concern::ZoneUnstated);
                }
            }
            None if person.student.late => {
                // The platform knows neither the extension nor the grace period.
                if own_due.is_none() {
                    timing.lateness = Lateness::Flagged;
                }
                let depends_on_time =
                    rules.per_day.is_some() || rules.grace.is_some() || own_due.is_some();
                concern =
                    (rules.has_penalty() && depends_on_time).then_some(Concern::LateAtUnknownTime);
            }
            None => {}
        }
        timing.penalty = rules.penalty(timing.lateness);
        if timing.penalty > 0.0 && person.has_extension && own_due.is_none() {
            concern = Some(Concern::ExtensionInRoster);
        }
        Some((timing, concern))
    }

    /// `time` on the clock of the deadline. If that needs a zone and none is stated, it is `time` in
    /// UTC, with `true`.
    fn on_clock(&self, time: Moment, due: Option<&Deadline>) -> (DateTime, bool) {
        match (time, due.and_then(|due| due.zone.as_ref())) {
            (Moment::Instant(time), Some(zone)) => (zone.rules.to_datetime(time), false),
            (Moment::Instant(time), None) => (TimeZone::UTC.to_datetime(time), true),
            (Moment::Clock(clock), zone) => {
                let converted = self.zone().zip(zone).and_then(|(platforms, zone)| {
                    Some(
                        zone.rules
                            .to_datetime(platforms.rules.to_timestamp(clock).ok()?),
                    )
                });
                (converted.unwrap_or(clock), false)
            }
        }
    }
}

impl LateRules {
    /// Days are counted from the deadline, also where there is a grace period.
    fn lateness(self, delay: SignedDuration) -> Lateness {
        match delay.as_secs() {
            ..=0 => Lateness::OnTime,
            _ if self.grace.is_some_and(|grace| delay <= grace.0.0) => Lateness::WithinGrace,
            seconds => Lateness::Days(seconds.unsigned_abs().div_ceil(DAY) as usize),
        }
    }

    fn penalty(self, lateness: Lateness) -> f64 {
        let days = match lateness {
            Lateness::Days(days) => days as f64,
            Lateness::Flagged => 0.0,
            Lateness::Unknown | Lateness::OnTime | Lateness::WithinGrace => return 0.0,
        };
        let [flat, per_day] = [self.flat, self.per_day].map(|own| own.map_or(0.0, |own| own.0.0));
        (flat + per_day * days).min(self.at_most.map_or(1.0, |cap| cap.0.0))
    }
}
