//! The order in which the families are tried at the largest size.

use salto_spec::{Family, Spec};

/// Every family in turn, again and again.
pub(super) struct LargeFamilies<'s> {
    /// Each with the greatest factor by which it has slowed a program down, or 1.
    order: Vec<(&'s Family, f64)>,
    seed: u64,
    pub tried: usize,
}

impl<'s> LargeFamilies<'s> {
    pub fn new(spec: &'s Spec, seed: u64) -> Self {
        let families = spec.families_by_priority().into_iter();
        Self {
            order: families.map(|family| (family, 1.0)).collect(),
            seed,
            tried: 0,
        }
    }

    /// How many families have not had their first turn.
    pub fn untried(&self) -> usize {
        self.order.len().saturating_sub(self.tried)
    }

    /// The family that is `ahead` places after the next one, with its seed. The seed does not depend
    /// on the order, so a family has the same shape when it is timed beforehand at a reduced size.
    pub fn upcoming(&self, ahead: usize) -> Option<(&'s Family, u64)> {
        let place = self.tried + ahead;
        let pass = place.checked_div(self.order.len())?;
        let (family, _) = self.order[place % self.order.len()];
        Some((family, self.seed.wrapping_add(pass as u64)))
    }

    /// Moves `family`, if it is untried, ahead of those that slow a program down less.
    pub fn prefer(&mut self, family: &Family, slowdown: f64) {
        let untried = self.order.get_mut(self.tried..).unwrap_or_default();
        if let Some((_, most)) = untried.iter_mut().find(|(own, _)| own.name == family.name) {
            *most = most.max(slowdown);
        }
        untried.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slow_families_come_next_and_every_family_keeps_its_turn_and_seed() {
        let spec = Spec::parse("n\na[n]", &["1 <= n, a <= 1e5"]).unwrap();
        let mut families = LargeFamilies::new(&spec, 7);
        families.tried = 4;
        let rest = |families: &LargeFamilies| -> Vec<_> {
            let upcoming = (0..families.untried()).filter_map(|ahead| families.upcoming(ahead));
            upcoming
                .map(|(family, seed)| (family.name.clone(), seed))
                .collect()
        };
        let mut expected = rest(&families);
        let [slow, slower] = [5, 9].map(|ahead| families.upcoming(ahead).unwrap().0);
        families.prefer(slower, 30.0);
        families.prefer(slow, 3.0);
        families.prefer(slower, 2.0);
        families.prefer(spec.families_by_priority()[0], 99.0);
        let first = [expected.remove(9), expected.remove(5)];
        expected.splice(..0, first);
        assert_eq!(rest(&families), expected);
    }
}
