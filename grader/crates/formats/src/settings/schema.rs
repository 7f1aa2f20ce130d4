//! The keys of `salto.yaml`, and the form of each value. Their comments are the descriptions in the
//! JSON Schema. The `IgnoredAny` ones are read by [`crate::listed`], [`crate::unit_tests`] and [`crate::checks`].

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::Deref;
use std::time::Duration;

use salto_files::Encoding;
use salto_model::{ByteSize, Convention};
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::Spanned;

use crate::yaml::scalars;

/// A value that is checked later, against the problem's files, and so keeps its line.
type Key<T> = Option<Located<T>>;

/// A value with its place in the file.
#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct Located<T>(Spanned<T>);

impl<T> Deref for Located<T> {
    type Target = Spanned<T>;

    fn deref(&self) -> &Spanned<T> {
        &self.0
    }
}

/// One text or a list of them.
pub(crate) type Texts = TextOr<Vec<String>>;

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The title.
    pub name: Option<String>,
    /// CPU seconds per case.
    pub time_limit: Option<Seconds>,
    /// Resident memory per case, in MiB.
    pub memory_limit: Option<Mebibytes>,
    /// Output per case, in MiB.
    pub output_limit: Option<Mebibytes>,
    /// The stack, in MiB.
    pub stack_limit: Option<Mebibytes>,
    /// Python's limit on the depth of recursion.
    pub recursion_limit: Option<Located<u32>>,
    /// What the time limit is multiplied by, per language.
    pub time_factors: Option<BTreeMap<String, Located<Factor>>>,
    /// The languages allowed.
    pub languages: Key<Texts>,
    /// How output is compared, such as `lines, float=1e-6`.
    pub compare: Key<Texts>,
    /// A program that judges output, in place of `compare`.
    pub checker: Key<TextOr<CheckerSettings>>,
    /// The points from a testlib checker that are full marks for a case.
    pub checker_scale: Option<Scale>,
    /// A program that the submission talks to.
    pub interactor: Key<TextOr<CheckerSettings>>,
    /// The most runs that a checker may ask for on a case.
    pub passes: Option<Passes>,
    /// The solution whose output is the answer.
    pub reference: Key<String>,
    /// Programs or `.ctd` scripts that say whether an input is legal.
    pub validators: Key<Texts>,
    /// The files that students start from.
    pub starter: Key<Texts>,
    /// Whether test files keep their encoding and line ends.
    pub raw: Option<Flag>,
    /// The encoding of test files that are not Unicode.
    pub encoding: Option<EncodingName>,
    /// The seed of all generated cases.
    pub seed: Option<Seed>,
    /// How a group's points are earned, unless it says otherwise.
    pub award: Key<Award>,
    /// The groups, by name.
    pub groups: Option<BTreeMap<String, Located<Option<GroupSettings>>>>,
    /// Cases with arguments, files, exit statuses or calls.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::cases"))]
    pub cases: Key<IgnoredAny>,
    /// Files for the working folder of every case.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::files"))]
    pub files: Option<IgnoredAny>,
    /// The layout of an input.
    pub input: Key<String>,
    /// The constraints on an input, one to a line.
    pub constraints: Key<Texts>,
    /// The signatures that students implement.
    pub function: Key<Texts>,
    /// The teacher's files, flags or command for building a submission.
    pub build: Option<BuildKeys>,
    /// Tests that a framework runs.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::unit_tests"))]
    pub unit_tests: Key<IgnoredAny>,
    /// Scored rules about memory, style and the calls that a program makes.
    #[cfg_attr(test, schemars(schema_with = "super::json_schema::checks"))]
    pub checks: Key<IgnoredAny>,
    /// What Moodle knows of a VPL activity.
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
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
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub(crate) enum VplEvaluator {
    Default,
    Giotes,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BuildKeys {
    /// The teacher's files, which replace a student's copies.
    pub files: Key<Texts>,
    /// Compiler arguments, by language.
    pub flags: Option<BTreeMap<String, Located<Texts>>>,
    /// Libraries to build and run with.
    pub libraries: Key<Texts>,
    /// A shell command that builds.
    pub command: Key<String>,
    /// The command that starts what `command` built.
    pub program: Key<Texts>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct CheckerSettings {
    pub program: String,
    pub convention: Option<ConventionName>,
}

#[derive(Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct GroupSettings {
    /// What the group is worth.
    pub points: Option<Points>,
    pub award: Option<Award>,
    /// Constraints that add to the problem's.
    pub constraints: Option<Texts>,
}

/// How a group's points are earned.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Award {
    PerCase,
    AllOrNothing,
}

/// Declares types that are read from the text of a scalar, by a function whose error says what
/// is expected.
macro_rules! scalar_types {
    ($($name:ident($inner:ty): $json:ty = $parse:expr;)*) => {$(
        #[derive(Clone, Copy)]
        pub(crate) struct $name(pub $inner);

        #[cfg(test)]
        super::json_schema::same_schema!($name, $json);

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
    Seconds(Duration): f64 = salto_model::parse_seconds;
    Mebibytes(ByteSize): f64 = salto_model::parse_mebibytes;
    Factor(f64): f64 = scalars::factor;
    Points(f64): f64 = scalars::points;
    Scale(f64): f64 = scalars::positive;
    Flag(bool): bool = scalars::flag;
    Passes(NonZeroU32): u32 = scalars::whole;
    Seed(u64): u64 = scalars::whole;
    EncodingName(&'static Encoding): String = salto_files::encoding_named;
    ConventionName(Convention): String = str::parse::<Convention>;
}

/// One text, or else a list or a map.
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(untagged, inline))]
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
