//! What the columns of a roster are called, in the languages met most.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use crate::names::{is_number, squeezed};
use crate::platform::PLATFORMS;

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Heading {
    Id,
    Username,
    Email,
    Name,
    FirstName,
    LastName,
    Group,
    Status,
    Grade,
    Maximum,
    Scale,
    /// Whether the grade may be changed.
    Changeable,
    SubmittedAt,
    /// When the work was last changed, whether or not it was submitted.
    ModifiedAt,
    /// The teacher's words to the student.
    Comment,
    /// Known, but of no use.
    Other,
}

const HEADINGS: [(Heading, &str); 16] = [
    (
        Heading::Id,
        "id|identifier|identifiant|identificador|identificativo|identificatie|identyfikator|kennung|student id|student number|student no|id number|user id|sis user id|sid|display id|org defined id|usr id|matrikelnummer|matrícula|идентификатор|식별자|학번|学号|学籍番号",
    ),
    (
        Heading::Username,
        "username|user|login|sis login id|netid|github username|benutzername|anmeldename|nombre de usuario|usuario|nom d'utilisateur|gebruikersnaam|아이디",
    ),
    (
        Heading::Email,
        "email|email address|mail|e-mail-adresse|adresse de courriel|courriel|dirección de correo|correo|이메일",
    ),
    (
        Heading::Name,
        "name|full name|student|student name|vollständiger name|nom complet|nombre completo|nome completo|volledige naam|imię i nazwisko|полное имя|이름|성명|全名|姓名|氏名|フルネーム",
    ),
    (
        Heading::FirstName,
        "first name|given name|vorname|prénom|nombre|nome|voornaam|imię|имя",
    ),
    (
        Heading::LastName,
        "last name|surname|family name|nachname|nom|nom de famille|apellidos|apellido(s)|cognome|sobrenome|achternaam|nazwisko|фамилия",
    ),
    (
        Heading::Group,
        "group|team|gruppe|groupe|grupo|gruppo|groep|grup|grupa|группа|모둠|小组|グループ",
    ),
    (
        Heading::Status,
        "status|late submission|statut|estado|stato|estat|статус|상태|状态|ステータス",
    ),
    (
        Heading::Grade,
        "grade|mark|marks|score|points|result|bewertung|punkte|note|calificación|qualificació|nota|valutazione|voto|cijfer|beoordeling|ocena|betyg|karakter|arvosana|známka|оценка|성적|점수|成绩|評点|評定",
    ),
    (
        Heading::Maximum,
        "maximum grade|maximum mark|maximum|max|max grade|max points|max score|maximum points|maximum score|out of|points possible|bestwertung|höchste bewertung|maximale bewertung|note maximale|calificación máxima|qualificació màxima|nota máxima|voto massimo|maximumcijfer|максимальная оценка|최고 성적|最高分|最大評点",
    ),
    (
        Heading::Changeable,
        "grade can be changed|bewertung kann geändert werden|la note peut être modifiée|la calificación puede ser cambiada",
    ),
    (
        Heading::SubmittedAt,
        "submission date|submission time|submitted at|date submitted|time submitted|upload time|fecha de envío",
    ),
    (
        Heading::ModifiedAt,
        "last modified (submission)|zuletzt geändert (abgabe)|dernière modification (travail remis)|última modificación (entrega)",
    ),
    (
        Heading::Comment,
        "feedback comments|feedback|comment|comments|feedback to learner|kommentar|feedback als kommentar|commentaire|commentaires|feedback par commentaires|comentario|comentarios|comentarios de retroalimentación",
    ),
    (Heading::Scale, "scale|skala|barème|escala|scala|schaal"),
    (
        Heading::Other,
        "last modified (grade)|end-of-line indicator|section|sección|abschnitt|availability|last access|child course id|integration id|root account|github id",
    ),
];

pub(crate) fn heading(header: &str) -> Option<Heading> {
    static KNOWN: LazyLock<HashMap<String, Heading>> = LazyLock::new(|| {
        let names = |(heading, names): (Heading, &'static str)| {
            names.split('|').map(move |name| (squeezed(name), heading))
        };
        HEADINGS.into_iter().flat_map(names).collect()
    });
    // A stated maximum is not part of the name: `Grade (max 20)`.
    let header = squeezed(
        MAXIMUM
            .find(header)
            .map_or(header, |found| &header[..found.start()]),
    );
    KNOWN.get(&header).copied()
}

static MAXIMUM: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[0-9０-９]+(?:[.,．][0-9０-９]+)*";
    let forms = [
        format!(r"[\[［][^\]:：]*[:：][^\]0-9０-９]*({number})[^\]]*[\]］] *\|"),
        format!(r"(?i:max ?points:|[(\[] *max\.?:?|out of) *({number})"),
        format!(r"/ *({number})[)\]]?$"),
    ];
    Regex::new(&forms.join("|")).expect("the pattern is valid")
});

/// The maximum in `Lab 1 [Total Pts: 100 Score] |1344236`, `Grade (max 20)` or `Grade /20`.
pub(super) fn maximum_in(header: &str) -> Option<&str> {
    let found = MAXIMUM.captures(header).filter(|found| {
        !header[..found.get_match().start()].ends_with(|last: char| last.is_ascii_digit())
    })?;
    found
        .iter()
        .skip(1)
        .flatten()
        .next()
        .map(|number| number.as_str())
}

/// The title in a header that a platform gives to an assignment's column, as in `Lab 1 (5678)`.
pub(super) fn assignment_in(header: &str) -> Option<&str> {
    static FORMS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let forms = PLATFORMS
            .iter()
            .filter_map(|platform| platform.gradebook.mark_header);
        forms
            .map(|form| Regex::new(&format!("^(?:{form})$")).expect("the patterns are valid"))
            .collect()
    });
    let title = FORMS
        .iter()
        .find_map(|form| form.captures(header)?.name("title"))?
        .as_str();
    (!["total", "weightedtotal", "overallgrade"].contains(&squeezed(title).as_str()))
        .then_some(title)
}

/// A number and whether its decimal mark is a comma. `None` also for `1,000`, which is two numbers.
pub(super) fn number(text: &str) -> Option<(f64, bool)> {
    let text: String = text
        .nfkc()
        .filter(|letter| !letter.is_whitespace())
        .collect();
    let (text, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, ""));
    let (whole, fraction) = text.rsplit_once(['.', ',']).unwrap_or((text, "0"));
    let digits = whole.replace(['.', ','], "");
    let is_clear =
        fraction.len() != 3 || (fraction == "000" && digits.len() > 1) || !exponent.is_empty();
    let value: f64 = format!("{digits}.{fraction}e{exponent:0>1}").parse().ok()?;
    let is_valid = is_number(&digits) && is_number(fraction) && is_clear && value.is_finite();
    is_valid.then(|| (value, text[whole.len()..].starts_with(',')))
}

impl Heading {
    /// Whether such a column tells students apart.
    pub(super) fn holds_ids(self) -> bool {
        matches!(self, Self::Id | Self::Username | Self::Email)
    }
}
