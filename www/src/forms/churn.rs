//! The fields of a churn step.

use super::{Form, Input};
use placeground::record::count;
use placeground::scenario::Churn;

/// How many sizes of job the form shows. The text can hold more.
const SIZES: usize = 8;

pub fn bind(form: &mut Form, churn: &mut Churn, cpu_unit: &str) {
    form.field("Name", &mut churn.job)
        .key("job")
        .hint("The jobs are numbered after it.");
    form.field("How long", &mut churn.duration)
        .key("for")
        .picks(["10m", "30m", "2h"]);

    let field = form
        .field("Jobs a minute", &mut churn.rate)
        .key("rate")
        .picks(["2", "1, 2, 4", "1, 6, 1"]);
    let arrivals = churn.rate.iter().sum::<f64>() / churn.rate.len() as f64 * churn.duration.0 as f64 / 60_000.0;
    field.input = Input::Text;
    field.refuse_if(
        churn.rate.is_empty() || churn.rate.iter().any(|rate| *rate < 0.0),
        "write one or more rates, none below zero",
    );
    field.hint(&format!(
        "Several rates follow one another. About {} in all.",
        count(arrivals.round() as u64, "job")
    ));

    let field = form
        .field("Lifetime", &mut churn.lifetime)
        .key("lifetime")
        .picks(["5m", "2m, 8m", "10m, 30m"]);
    field.input = Input::Text;
    let muddled = churn.lifetime.len() > 2 || churn.lifetime.first() > churn.lifetime.last();
    field.refuse_if(muddled, "write one duration, or the shortest and then the longest");
    field.hint("One duration, or the shortest and the longest. For ever if left empty.");

    let shown = (churn.production * 1e8).round() / 1e6;
    let mut percent = shown;
    let field = form
        .field("Production work (%)", &mut percent)
        .key("production")
        .picks([0, 50, 80, 100]);
    field.refuse_if(!(0.0..=100.0).contains(&percent), "write a number from 0 to 100");
    if percent != shown {
        churn.production = percent / 100.0;
    }

    let (mut kinds, most) = (churn.sizes.len() as u32, churn.sizes.len().max(SIZES));
    let field = form
        .field("Sizes of job", &mut kinds)
        .key("sizes")
        .hint(&format!("CPU is in {cpu_unit}. Weight is how common a size is."));
    field.refuse_if(!(1..=most).contains(&(kinds as usize)), &format!("there can be from 1 to {most}"));
    let like = churn.sizes.last().cloned().unwrap_or_default();
    churn.sizes.resize((kinds as usize).clamp(1, most), like);
    for (size, number) in churn.sizes.iter_mut().zip(1..=SIZES) {
        let (mut instances, mut weight) = (size.count.unwrap_or(1), size.weight.unwrap_or(1.0));
        form.field(&format!("Size {number}: CPU"), &mut size.cpu).narrow();
        form.field(&format!("Size {number}: memory"), &mut size.memory).narrow();
        form.field(&format!("Size {number}: count"), &mut instances).narrow().input = Input::Text;
        form.field(&format!("Size {number}: weight"), &mut weight)
            .narrow()
            .refuse_if(weight <= 0.0, "it must be above zero");
        size.count = Some(instances).filter(|_| instances != 1 || size.count == Some(1));
        size.weight = Some(weight).filter(|_| weight != 1.0 || size.weight == Some(1.0));
    }
    form.field("Jobs arrive at even intervals, not at random", &mut churn.steady);
}
