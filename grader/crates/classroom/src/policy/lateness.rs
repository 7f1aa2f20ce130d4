//! How late one upload is, and what that costs.

use std::fmt;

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

/// The time of an upload, for comparing with a deadline.
#[derive(Clone, Copy)]
enum UploadTime {
    OnDeadlinesClock(DateTime),
    /// The upload has a time zone and the deadline has none.
    Utc(DateTime),
}

impl fmt::Display for UploadTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (clock, zone) = match self {
            Self::OnDeadlinesClock(clock) => (clock, ""),
            Self::Utc(clock) => (clock, " UTC"),
        };
        let form = match clock.second() {
            0 => "%Y-%m-%d %H:%M",
            _ => "%Y-%m-%d %H:%M:%S",
        };
        write!(f, "{}{zone}", clock.strftime(form))
    }
}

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
        let upload = (person.time).map(|(time, source)| (self.convert(time, due.as_ref()), source));
        let mut timing = Timing {
            due: due.as_ref().map(ToString::to_string),
            is_extension: own_due.is_some(),
            upload: upload.map(|(time, source)| (time.to_string(), source)),
            ..Timing::default()
        };
        let mut concern = None;
        match upload.map(|(time, _)| time).zip(due) {
            Some((UploadTime::OnDeadlinesClock(clock), due)) => {
                timing.lateness = rules.lateness(clock.duration_since(due.clock));
            }
            Some((UploadTime::Utc(utc), due)) => {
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

    fn convert(&self, time: Moment, due: Option<&Deadline>) -> UploadTime {
        let clock = match (time, due.and_then(|due| due.zone.as_ref())) {
            (Moment::Instant(time), None) => {
                return UploadTime::Utc(TimeZone::UTC.to_datetime(time));
            }
            (Moment::Instant(time), Some(zone)) => zone.rules.to_datetime(time),
            (Moment::Clock(clock), zone) => {
                let instant = self
                    .zone()
                    .and_then(|own| own.rules.to_timestamp(clock).ok());
                let converted = zone
                    .zip(instant)
                    .map(|(zone, time)| zone.rules.to_datetime(time));
                converted.unwrap_or(clock)
            }
        };
        UploadTime::OnDeadlinesClock(clock)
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
