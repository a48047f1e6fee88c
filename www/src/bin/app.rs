//! The program that runs in the page.

fn main() {
    let root = gloo_utils::document().get_element_by_id("page").expect("index.html has it");
    yew::Renderer::<www::App>::with_root(root).render();
}
