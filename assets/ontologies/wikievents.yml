# WikiEvents event types, each with a prompt template written for this project.
# Type and role names come from WikiEvents and its KAIROS ontology (Li et al., 2021).
# Of the training arguments, 99% have at most four tokens. Longer predictions are mostly wrong.
ArtifactExistence.DamageDestroyDisableDismantle.Damage:
  template: "{Damager} damaged {Artifact} with {Instrument} in {Place}"
  max_span: 4
ArtifactExistence.DamageDestroyDisableDismantle.Destroy:
  template: "{Destroyer} destroyed {Artifact} with {Instrument} in {Place}"
  max_span: 4
ArtifactExistence.DamageDestroyDisableDismantle.DisableDefuse:
  template: "{Disabler} disabled or defused {Artifact} with {Instrument} in {Place}"
  max_span: 4
ArtifactExistence.DamageDestroyDisableDismantle.Dismantle:
  template: "{Dismantler} took {Artifact} apart into {Components} with {Instrument} in {Place}"
  max_span: 4
ArtifactExistence.DamageDestroyDisableDismantle.Unspecified:
  template: "{DamagerDestroyer} wrecked {Artifact} with {Instrument} in {Place}"
  max_span: 4
ArtifactExistence.ManufactureAssemble.Unspecified:
  template: "{ManufacturerAssembler} made {Artifact} out of {Components} with {Instrument} in {Place}"
  max_span: 4
Cognitive.IdentifyCategorize.Unspecified:
  template: "{Identifier} identified {IdentifiedObject} as {IdentifiedRole} in {Place}"
  max_span: 4
Cognitive.Inspection.SensoryObserve:
  template: "{Observer} saw or inspected {ObservedEntity} with {Instrument} in {Place}"
  max_span: 4
Cognitive.Research.Unspecified:
  template: "{Researcher} studied {Subject} through {Means} in {Place}"
  max_span: 4
Cognitive.TeachingTrainingLearning.Unspecified:
  template: "{TeacherTrainer} trained {Learner} in {FieldOfKnowledge} through {Means} at {Institution} in {Place}"
  max_span: 4
Conflict.Attack.DetonateExplode:
  template: "{Attacker} set off {ExplosiveDevice} with {Instrument} against {Target} in {Place}"
  max_span: 4
Conflict.Attack.Unspecified:
  template: "{Attacker} attacked {Target} with {Instrument} in {Place}"
  max_span: 4
Conflict.Defeat.Unspecified:
  template: "{Victor} beat {Defeated} in {ConflictOrElection} in {Place}"
  max_span: 4
Conflict.Demonstrate.DemonstrateWithViolence:
  template: "{Demonstrator} rioted against {Target} over {Topic} with {VisualDisplay} in {Place}, policed by {Regulator}"
  max_span: 4
Conflict.Demonstrate.Unspecified:
  template: "{Demonstrator} protested against {Target} over {Topic} with {VisualDisplay} in {Place}, policed by {Regulator}"
  max_span: 4
Contact.Contact.Broadcast:
  template: "{Communicator} made a statement to {Recipient} about {Topic} via {Instrument} in {Place}"
  max_span: 4
Contact.Contact.Correspondence:
  template: "{Participant} called or wrote about {Topic} via {Instrument} in {Place}"
  max_span: 4
Contact.Contact.Meet:
  template: "{Participant} met to discuss {Topic} in {Place}"
  max_span: 4
Contact.Contact.Unspecified:
  template: "{Participant} talked about {Topic} in {Place}"
  max_span: 4
Contact.Prevarication.Unspecified:
  template: "{Communicator} lied to {Recipient} about {Topic} in {Place}"
  max_span: 4
Contact.RequestCommand.Broadcast:
  template: "{Communicator} publicly asked or ordered {Recipient} about {Topic} in {Place}"
  max_span: 4
Contact.RequestCommand.Correspondence:
  template: "{Communicator} asked or ordered {Recipient} by message about {Topic} in {Place}"
  max_span: 4
Contact.RequestCommand.Meet:
  template: "{Communicator} asked or ordered {Recipient} in person about {Topic} in {Place}"
  max_span: 4
Contact.RequestCommand.Unspecified:
  template: "{Communicator} asked or ordered {Recipient} about {Topic} in {Place}"
  max_span: 4
Contact.ThreatenCoerce.Broadcast:
  template: "{Communicator} publicly threatened {Recipient} over {Topic} in {Place}"
  max_span: 4
Contact.ThreatenCoerce.Correspondence:
  template: "{Communicator} threatened {Recipient} by message over {Topic} in {Place}"
  max_span: 4
Contact.ThreatenCoerce.Unspecified:
  template: "{Communicator} threatened {Recipient} over {Topic} in {Place}"
  max_span: 4
Control.ImpedeInterfereWith.Unspecified:
  template: "{Impeder} hindered {ImpededEvent} in {Place}"
  max_span: 4
Disaster.Crash.Unspecified:
  template: "{Vehicle} carrying {DriverPassenger} crashed into {CrashObject} in {Place}"
  max_span: 4
Disaster.DiseaseOutbreak.Unspecified:
  template: "{Disease} spread among {Victim} in {Place}"
  max_span: 4
Disaster.FireExplosion.Unspecified:
  template: "{FireExplosionObject} burned or blew up because of {Instrument} in {Place}"
  max_span: 4
GenericCrime.GenericCrime.GenericCrime:
  template: "{Perpetrator} wronged {Victim} in a crime in {Place}"
  max_span: 4
Justice.Acquit.Unspecified:
  template: "{JudgeCourt} cleared {Defendant} of {Crime} in {Place}"
  max_span: 4
Justice.ArrestJailDetain.Unspecified:
  template: "{Jailer} arrested or held {Detainee} for {Crime} in {Place}"
  max_span: 4
Justice.ChargeIndict.Unspecified:
  template: "{Prosecutor} charged {Defendant} with {Crime} before {JudgeCourt} in {Place}"
  max_span: 4
Justice.Convict.Unspecified:
  template: "{JudgeCourt} found {Defendant} guilty of {Crime} in {Place}"
  max_span: 4
Justice.InvestigateCrime.Unspecified:
  template: "{Investigator} investigated {Defendant} over {Crime} in {Place}, as {Observer} examined {ObservedEntity}"
  max_span: 4
Justice.ReleaseParole.Unspecified:
  template: "{JudgeCourt} freed {Defendant}, held for {Crime}, in {Place}"
  max_span: 4
Justice.Sentence.Unspecified:
  template: "{JudgeCourt} sentenced {Defendant} to {Sentence} for {Crime} in {Place}"
  max_span: 4
Justice.TrialHearing.Unspecified:
  template: "{Prosecutor} put {Defendant} on trial for {Crime} before {JudgeCourt} in {Place}"
  max_span: 4
Life.Consume.Unspecified:
  template: "{ConsumingEntity} ate or drank {ConsumedThing} in {Place}"
  max_span: 4
Life.Die.Unspecified:
  template: "{Victim} was killed by {Killer} or died of {MedicalIssue} in {Place}"
  max_span: 4
Life.Illness.Unspecified:
  template: "{Victim} fell ill with {Disease} because of {DeliberateInjurer} in {Place}"
  max_span: 4
Life.Infect.Unspecified:
  template: "{Victim} caught {InfectingAgent} from {Source} in {Place}"
  max_span: 4
Life.Injure.Unspecified:
  template: "{Injurer} wounded {Victim} in {BodyPart} with {Instrument} in {Place}, causing {MedicalCondition}"
  max_span: 4
Medical.Diagnosis.Unspecified:
  template: "{Treater} diagnosed {MedicalCondition} in {Patient} from {SymptomSign} in {Place}"
  max_span: 4
Medical.Intervention.Unspecified:
  template: "{Treater} treated {Patient} for {MedicalIssue} with {Instrument} in {Place}"
  max_span: 4
Medical.Vaccinate.Unspecified:
  template: "{Treater} vaccinated {Patient} against {VaccineTarget} by {VaccineMethod} in {Place}"
  max_span: 4
Movement.Transportation.Evacuation:
  template: "{Transporter} evacuated {PassengerArtifact} from {Origin} to {Destination} by {Vehicle}"
  max_span: 4
Movement.Transportation.IllegalTransportation:
  template: "{Transporter} smuggled {PassengerArtifact} from {Origin} to {Destination} by {Vehicle}"
  max_span: 4
Movement.Transportation.PreventPassage:
  template: "{Preventer} stopped {Transporter} moving {PassengerArtifact} from {Origin} to {Destination} by {Vehicle}"
  max_span: 4
Movement.Transportation.Unspecified:
  template: "{Transporter} moved {PassengerArtifact} from {Origin} to {Destination} by {Vehicle}"
  max_span: 4
Personnel.EndPosition.Unspecified:
  template: "{Employee} left a job as {Position} at {PlaceOfEmployment} in {Place}"
  max_span: 4
Personnel.StartPosition.Unspecified:
  template: "{Employee} joined {PlaceOfEmployment} as {Position} in {Place}"
  max_span: 4
Transaction.Donation.Unspecified:
  template: "{Giver} donated {ArtifactMoney} to {Recipient} to help {Beneficiary} in {Place}"
  max_span: 4
Transaction.ExchangeBuySell.Unspecified:
  template: "{Recipient} bought {AcquiredEntity} from {Giver} with {PaymentBarter} for {Beneficiary} in {Place}"
  max_span: 4
