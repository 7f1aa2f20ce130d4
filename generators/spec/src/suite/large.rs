//! Which shapes the large cases of a suite have.

use std::collections::{BTreeMap, VecDeque};

use crate::families::{Aspect, Family};
use crate::generate::style::Style;

/// One or two families, for one large case.
#[derive(Clone)]
pub(super) struct Recipe {
    pub name: String,
    pub style: Style,
    aspects: Vec<Aspect>,
}

impl From<&Family> for Recipe {
    fn from(family: &Family) -> Self {
        Self {
            name: family.name.clone(),
            style: family.style,
            aspects: vec![family.aspect],
        }
    }
}

/// At most `count` recipes. The aspects take turns, and a family that gets no case of its own shares one.
pub(super) fn recipes(families: &[Family], count: usize) -> Vec<Recipe> {
    let mut queues = BTreeMap::<Aspect, VecDeque<&Family>>::new();
    for family in families
        .iter()
        .filter(|family| !["smallest", "random", "mixed"].contains(&family.name.as_str()))
    {
        queues.entry(family.aspect).or_default().push_back(family);
    }
    let mut order: Vec<_> = queues.remove(&Aspect::Whole).unwrap_or_default().into();
    let main = queues.keys().next().copied();
    while queues.values().any(|queue| !queue.is_empty()) {
        for (&aspect, queue) in &mut queues {
            let turns = if Some(aspect) == main { 3 } else { 1 };
            order.extend(queue.drain(..queue.len().min(turns)));
        }
    }
    let rest = order.split_off(count.min(order.len()));
    let mut recipes: Vec<Recipe> = order.into_iter().map(Recipe::from).collect();
    // The first few stay pure, and so does any case whose point is its sizes or its weights.
    let pure = recipes.len() / 3;
    for family in rest
        .into_iter()
        .filter(|family| !matches!(family.aspect, Aspect::Graph | Aspect::Board | Aspect::Sizes))
    {
        let has_room = |recipe: &&mut Recipe| {
            recipe.aspects.len() == 1
                && recipe.aspects[0] != family.aspect
                && recipe.aspects[0] != Aspect::Sizes
        };
        if let Some(recipe) = recipes[pure..].iter_mut().rev().find(has_room) {
            recipe.name += &format!("_{}", family.name);
            recipe.style = recipe.style.or(family.style);
            recipe.aspects.push(family.aspect);
        }
    }
    recipes
}
