//! Prints the schema table for dumps of `terraform providers schema -json`, given oldest first.
//! `make schemas` runs it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let dumps = std::env::args()
        .skip(1)
        .map(std::fs::read_to_string)
        .collect::<Result<Vec<_>, _>>()?;
    let versions: Vec<&str> = dumps.iter().map(String::as_str).collect();
    print!("{}", plansift_core::schema_table(&versions)?);
    Ok(())
}
