# WikiEvents event types, each with a prompt template written for this project.
# Type and role names come from WikiEvents and its KAIROS ontology (Li et al., 2021).
ArtifactExistence.DamageDestroyDisableDismantle.Damage:
  template: "{Damager} damaged {Artifact} with {Instrument} in {Place}"
ArtifactExistence.DamageDestroyDisableDismantle.Destroy:
  template: "{Destroyer} destroyed {Artifact} with {Instrument} in {Place}"
ArtifactExistence.DamageDestroyDisableDismantle.DisableDefuse:
  template: "{Disabler} disabled or defused {Artifact} with {Instrument} in {Place}"
ArtifactExistence.DamageDestroyDisableDismantle.Dismantle:
  template: "{Dismantler} took {Artifact} apart into {Components} with {Instrument} in {Place}"
ArtifactExistence.DamageDestroyDisableDismantle.Unspecified:
  template: "{DamagerDestroyer} wrecked {Artifact} with {Instrument} in {Place}"
ArtifactExistence.ManufactureAssemble.Unspecified:
  template: "{ManufacturerAssembler} made {Artifact} out of {Components} with {Instrument} in {Place}"
Cognitive.IdentifyCategorize.Unspecified:
  template: "{Identifier} identified {IdentifiedObject} as {IdentifiedRole} in {Place}"
Cognitive.Inspection.SensoryObserve:
  template: "{Observer} saw or inspected {ObservedEntity} with {Instrument} in {Place}"
Cognitive.Research.Unspecified:
  template: "{Researcher} studied {Subject} through {Means} in {Place}"
Cognitive.TeachingTrainingLearning.Unspecified:
  template: "{TeacherTrainer} trained {Learner} in {FieldOfKnowledge} through {Means} at {Institution} in {Place}"
Conflict.Attack.DetonateExplode:
  template: "{Attacker} set off {ExplosiveDevice} with {Instrument} against {Target} in {Place}"
Conflict.Attack.Unspecified:
  template: "{Attacker} attacked {Target} with {Instrument} in {Place}"
Conflict.Defeat.Unspecified:
  template: "{Victor} beat {Defeated} in {ConflictOrElection} in {Place}"
Conflict.Demonstrate.DemonstrateWithViolence:
  template: "{Demonstrator} rioted against {Target} over {Topic} with {VisualDisplay} in {Place}, policed by {Regulator}"
Conflict.Demonstrate.Unspecified:
  template: "{Demonstrator} protested against {Target} over {Topic} with {VisualDisplay} in {Place}, policed by {Regulator}"
Contact.Contact.Broadcast:
  template: "{Communicator} made a statement to {Recipient} about {Topic} via {Instrument} in {Place}"
Contact.Contact.Correspondence:
  template: "{Participant} called or wrote about {Topic} via {Instrument} in {Place}"
Contact.Contact.Meet:
  template: "{Participant} met to discuss {Topic} in {Place}"
Contact.Contact.Unspecified:
  template: "{Participant} talked about {Topic} in {Place}"
Contact.Prevarication.Unspecified:
  template: "{Communicator} lied to {Recipient} about {Topic} in {Place}"
Contact.RequestCommand.Broadcast:
  template: "{Communicator} publicly asked or ordered {Recipient} about {Topic} in {Place}"
Contact.RequestCommand.Correspondence:
  template: "{Communicator} asked or ordered {Recipient} by message about {Topic} in {Place}"
Contact.RequestCommand.Meet:
  template: "{Communicator} asked or ordered {Recipient} in person about {Topic} in {Place}"
Contact.RequestCommand.Unspecified:
  template: "{Communicator} asked or ordered {Recipient} about {Topic} in {Place}"
Contact.ThreatenCoerce.Broadcast:
  template: "{Communicator} publicly threatened {Recipient} over {Topic} in {Place}"
Contact.ThreatenCoerce.Correspondence:
  template: "{Communicator} threatened {Recipient} by message over {Topic} in {Place}"
Contact.ThreatenCoerce.Unspecified:
  template: "{Communicator} threatened {Recipient} over {Topic} in {Place}"
Control.ImpedeInterfereWith.Unspecified:
  template: "{Impeder} hindered {ImpededEvent} in {Place}"
Disaster.Crash.Unspecified:
  template: "{Vehicle} carrying {DriverPassenger} crashed into {CrashObject} in {Place}"
Disaster.DiseaseOutbreak.Unspecified:
  template: "{Disease} spread among {Victim} in {Place}"
Disaster.FireExplosion.Unspecified:
  template: "{FireExplosionObject} burned or blew up because of {Instrument} in {Place}"
GenericCrime.GenericCrime.GenericCrime:
  template: "{Perpetrator} wronged {Victim} in a crime in {Place}"
Justice.Acquit.Unspecified:
  template: "{JudgeCourt} cleared {Defendant} of {Crime} in {Place}"
Justice.ArrestJailDetain.Unspecified:
  template: "{Jailer} arrested or held {Detainee} for {Crime} in {Place}"
Justice.ChargeIndict.Unspecified:
  template: "{Prosecutor} charged {Defendant} with {Crime} before {JudgeCourt} in {Place}"
Justice.Convict.Unspecified:
  template: "{JudgeCourt} found {Defendant} guilty of {Crime} in {Place}"
Justice.InvestigateCrime.Unspecified:
  template: "{Investigator} investigated {Defendant} over {Crime} in {Place}, as {Observer} examined {ObservedEntity}"
Justice.ReleaseParole.Unspecified:
  template: "{JudgeCourt} freed {Defendant}, held for {Crime}, in {Place}"
Justice.Sentence.Unspecified:
  template: "{JudgeCourt} sentenced {Defendant} to {Sentence} for {Crime} in {Place}"
Justice.TrialHearing.Unspecified:
  template: "{Prosecutor} put {Defendant} on trial for {Crime} before {JudgeCourt} in {Place}"
Life.Consume.Unspecified:
  template: "{ConsumingEntity} ate or drank {ConsumedThing} in {Place}"
Life.Die.Unspecified:
  template: "{Victim} was killed by {Killer} or died of {MedicalIssue} in {Place}"
Life.Illness.Unspecified:
  template: "{Victim} fell ill with {Disease} because of {DeliberateInjurer} in {Place}"
Life.Infect.Unspecified:
  template: "{Victim} caught {InfectingAgent} from {Source} in {Place}"
Life.Injure.Unspecified:
  template: "{Injurer} wounded {Victim} in {BodyPart} with {Instrument} in {Place}, causing {MedicalCondition}"
Medical.Diagnosis.Unspecified:
  template: "{Treater} diagnosed {MedicalCondition} in {Patient} from {SymptomSign} in {Place}"
Medical.Intervention.Unspecified:
  template: "{Treater} treated {Patient} for {MedicalIssue} with {Instrument} in {Place}"
Medical.Vaccinate.Unspecified:
  template: "{Treater} vaccinated {Patient} against {VaccineTarget} by {VaccineMethod} in {Place}"
Movement.Transportation.Evacuation:
  template: "{Transporter} evacuated {PassengerArtifact} from {Origin} to {Destination} by {Vehicle}"
Movement.Transportation.IllegalTransportation:
  template: "{Transporter} smuggled {PassengerArtifact} from {Origin} to {Destination} by {Vehicle}"
Movement.Transportation.PreventPassage:
  template: "{Preventer} stopped {Transporter} moving {PassengerArtifact} from {Origin} to {Destination} by {Vehicle}"
Movement.Transportation.Unspecified:
  template: "{Transporter} moved {PassengerArtifact} from {Origin} to {Destination} by {Vehicle}"
Personnel.EndPosition.Unspecified:
  template: "{Employee} left a job as {Position} at {PlaceOfEmployment} in {Place}"
Personnel.StartPosition.Unspecified:
  template: "{Employee} joined {PlaceOfEmployment} as {Position} in {Place}"
Transaction.Donation.Unspecified:
  template: "{Giver} donated {ArtifactMoney} to {Recipient} to help {Beneficiary} in {Place}"
Transaction.ExchangeBuySell.Unspecified:
  template: "{Recipient} bought {AcquiredEntity} from {Giver} with {PaymentBarter} for {Beneficiary} in {Place}"
