//! The keys of `salto.yaml`, and the form of each value.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::time::Duration;

use salto_files::Encoding;
use salto_model::{ByteSize, Convention};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::Spanned;

use crate::yaml::scalars;

/// A value that is checked later, against the problem's files, and so keeps its line.
type Key<T> = Option<Spanned<T>>;
/// One text or a list of them.
pub(crate) type Texts = TextOr<Vec<String>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    pub name: Option<String>,
    pub time_limit: Option<Seconds>,
    pub memory_limit: Option<Mebibytes>,
    pub output_limit: Option<Mebibytes>,
    pub stack_limit: Option<Mebibytes>,
    pub recursion_limit: Option<Spanned<u32>>,
    pub time_factors: Option<BTreeMap<String, Spanned<Factor>>>,
    pub languages: Key<Texts>,
    pub compare: Key<Texts>,
    pub checker: Key<TextOr<CheckerSettings>>,
    pub checker_scale: Option<Scale>,
    pub interactor: Key<TextOr<CheckerSettings>>,
    pub passes: Option<Passes>,
    pub reference: Key<String>,
    pub validators: Key<Texts>,
    pub starter: Key<Texts>,
    pub raw: Option<Flag>,
    pub encoding: Option<EncodingName>,
    pub seed: Option<Seed>,
    pub award: Key<Award>,
    pub groups: Option<BTreeMap<String, Spanned<Option<GroupSettings>>>>,
    /// Read by [`crate::listed`].
    pub cases: Key<IgnoredAny>,
    /// Read by [`crate::listed`].
    pub files: Option<IgnoredAny>,
    pub input: Key<String>,
    pub constraints: Key<Texts>,
    pub function: Key<Texts>,
    pub build: Option<BuildKeys>,
    /// Read by [`crate::unit_tests`].
    pub unit_tests: Key<IgnoredAny>,
    /// Read by [`crate::checks`].
    pub checks: Key<IgnoredAny>,
    pub vpl: Option<VplSettings>,
}

impl Settings {
    /// Whether the tests are stated here, in place of those of another course tool.
    pub fn states_tests(&self) -> bool {
        self.cases.is_some() || self.unit_tests.is_some()
    }
}

/// What Moodle knows of a VPL activity, and its files do not say.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct VplSettings {
    /// The activity's maximum grade.
    pub max_grade: Option<Scale>,
    /// The variation whose cases count.
    pub variation: Key<String>,
    /// The evaluator that the activity uses.
    pub evaluator: Option<VplEvaluator>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum VplEvaluator {
    Default,
    Giotes,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BuildKeys {
    pub files: Key<Texts>,
    pub flags: Option<BTreeMap<String, Spanned<Texts>>>,
    pub libraries: Key<Texts>,
    pub command: Key<String>,
    pub program: Key<Texts>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct CheckerSettings {
    pub program: String,
    pub convention: Option<ConventionName>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GroupSettings {
    pub points: Option<Points>,
    pub award: Option<Award>,
    pub constraints: Option<Texts>,
}

/// How a group's points are earned.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Award {
    PerCase,
    AllOrNothing,
}

/// Declares types that are read from the text of a scalar, by a function whose error says what
/// is expected.
macro_rules! scalar_types {
    ($($name:ident($inner:ty) = $parse:expr;)*) => {$(
        #[derive(Clone, Copy)]
        pub(crate) struct $name(pub $inner);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                let text = String::deserialize(deserializer)?;
                let refuse = |cause| Error::custom(scalars::refusal(&text, cause));
                $parse(text.trim()).map(Self).map_err(refuse)
            }
        }
    )*};
}

scalar_types! {
    Seconds(Duration) = salto_model::parse_seconds;
    Mebibytes(ByteSize) = salto_model::parse_mebibytes;
    Factor(f64) = scalars::factor;
    Points(f64) = scalars::points;
    Scale(f64) = scalars::positive;
    Flag(bool) = scalars::flag;
    Passes(NonZeroU32) = scalars::whole;
    Seed(u64) = scalars::whole;
    EncodingName(&'static Encoding) = salto_files::encoding_named;
    ConventionName(Convention) = str::parse::<Convention>;
}

/// A key's short form, which is one text, or its full form, which is a list or a map.
pub(crate) enum TextOr<T> {
    Text(String),
    Full(T),
}

impl Texts {
    pub fn items(&self) -> &[String] {
        match self {
            Self::Text(text) => std::slice::from_ref(text),
            Self::Full(items) => items,
        }
    }
}

/// Unlike `#[serde(untagged)]`, this keeps the line and the cause of a mistake in the full form.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for TextOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextOrVisitor(PhantomData))
    }
}

struct TextOrVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for TextOrVisitor<T> {
    type Value = TextOr<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("text; put it in quotes")
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(TextOr::Text(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self::Value, A::Error> {
        T::deserialize(SeqAccessDeserializer::new(list)).map(TextOr::Full)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(TextOr::Full)
    }
}
