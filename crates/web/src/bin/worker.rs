fn main() {
    plansift_web::worker::start();
}
