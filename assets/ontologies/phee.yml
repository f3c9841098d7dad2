# PHEE's event types and roles (Sun et al., 2022), in words written for this project.
# The ready-made pipeline never trains on PHEE, which tests it on another field.
Adverse_event:
  description: A drug causes a harmful side effect in a patient.
  triggers: [induce, cause, develop]
  template: "{Treatment} with {Treatment.Drug} for {Treatment.Disorder} caused {Effect} in {Subject}"
  roles: &roles
    - Subject
    - Subject.Age
    - Subject.Gender
    - Treatment
    - Treatment.Drug
    - Treatment.Disorder
    - Treatment.Dosage
    - Treatment.Route
    - Effect
Potential_therapeutic_event:
  description: A drug relieves or cures a patient's disease.
  triggers: [treat, improve, effective]
  template: "{Treatment} with {Treatment.Drug} relieved {Treatment.Disorder} in {Subject}, leading to {Effect}"
  roles: *roles
