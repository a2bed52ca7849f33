fn main() {
    plansift_web::page::start();
}
