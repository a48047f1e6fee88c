fn main() {
    gloo_utils::body().set_text_content(None);
    yew::Renderer::<www::App>::new().render();
}
