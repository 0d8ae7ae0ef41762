/* The structures of MQCONNX. Weir is reached over a local socket, whose permissions decide who may
 * connect, so it ignores all that the MQCNO points to. */
#ifndef WEIR_CMQC_CONNECTING_H
#define WEIR_CMQC_CONNECTING_H

#include <cmqc/names.h>

/* Options of MQCONNX. Weir reads Options and ApplName, and sets ConnectionId. */
struct tagMQCNO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG Options;

    /* From version 2 */
    MQLONG ClientConnOffset;
    MQPTR ClientConnPtr;

    /* From version 3 */
    MQBYTE128 ConnTag;

    /* From version 4 */
    PMQSCO SSLConfigPtr;
    MQLONG SSLConfigOffset;

    /* From version 5 */
    MQBYTE24 ConnectionId;
    MQLONG SecurityParmsOffset;
    PMQCSP SecurityParmsPtr;

    /* From version 6 */
    PMQCHAR CCDTUrlPtr;
    MQLONG CCDTUrlOffset;
    MQLONG CCDTUrlLength;
    MQBYTE8 Reserved;

    /* From version 7 */
    MQCHAR28 ApplName;
    MQBYTE4 Reserved2;

    /* From version 8 */
    PMQBNO BalanceParmsPtr;
    MQLONG BalanceParmsOffset;
    MQBYTE4 Reserved3;
};

#define MQCNO_DEFAULT                                                                   \
    {MQCNO_STRUC_ID_ARRAY}, 1, 0, 0, NULL, {0}, NULL, 0, {0}, 0, NULL, NULL, 0, 0, {0}, \
        {MQAN_NONE_ARRAY}, {0}, NULL, 0, {                                              \
        0                                                                               \
    }

/* Credentials. */
struct tagMQCSP {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG AuthenticationType;
    MQBYTE4 Reserved1;
    MQPTR CSPUserIdPtr;
    MQLONG CSPUserIdOffset;
    MQLONG CSPUserIdLength;
    MQBYTE8 Reserved2;
    MQPTR CSPPasswordPtr;
    MQLONG CSPPasswordOffset;
    MQLONG CSPPasswordLength;

    /* From version 2 */
    MQBYTE8 Reserved3;
    MQPTR InitialKeyPtr;
    MQLONG InitialKeyOffset;
    MQLONG InitialKeyLength;

    /* From version 3 */
    MQBYTE8 Reserved4;
    MQPTR TokenPtr;
    MQLONG TokenOffset;
    MQLONG TokenLength;
};

#define MQCSP_DEFAULT \
    {MQCSP_STRUC_ID_ARRAY}, 1, 0, {0}, NULL, 0, 0, {0}, NULL, 0, 0, {0}, NULL, 0, 0, {0}, NULL, 0, 0

/* TLS settings. */
struct tagMQSCO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQCHAR256 KeyRepository;
    MQCHAR256 CryptoHardware;
    MQLONG AuthInfoRecCount;
    MQLONG AuthInfoRecOffset;
    PMQAIR AuthInfoRecPtr;

    /* From version 2 */
    MQLONG KeyResetCount;
    MQLONG FipsRequired;

    /* From version 3 */
    MQLONG EncryptionPolicySuiteB[4];

    /* From version 4 */
    MQLONG CertificateValPolicy;

    /* From version 5 */
    MQCHAR64 CertificateLabel;

    /* From version 6 */
    MQPTR KeyRepoPasswordPtr;
    MQLONG KeyRepoPasswordOffset;
    MQLONG KeyRepoPasswordLength;

    /* From version 7 */
    MQLONG HTTPSCertValidation;
    MQLONG HTTPSCertRevocation;
    MQPTR HTTPSKeyStorePtr;
    MQLONG HTTPSKeyStoreOffset;
    MQLONG HTTPSKeyStoreLength;
};

#define MQSCO_DEFAULT                                                                             \
    {MQSCO_STRUC_ID_ARRAY}, 1, {0}, {0}, 0, 0, NULL, 0, 0, {MQ_SUITE_B_NONE}, 0, {0}, NULL, 0, 0, \
        0, 0, NULL, 0, 0

/* Where to learn of revoked certificates. */
struct tagMQAIR {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG AuthInfoType;
    MQCHAR264 AuthInfoConnName;
    PMQCHAR LDAPUserNamePtr;
    MQLONG LDAPUserNameOffset;
    MQLONG LDAPUserNameLength;
    MQCHAR32 LDAPPassword;

    /* From version 2 */
    MQCHAR256 OCSPResponderURL;
};

#define MQAIR_DEFAULT                                     \
    {MQAIR_STRUC_ID_ARRAY}, 1, 1, {0}, NULL, 0, 0, {0}, { \
        0                                                 \
    }

/* How a connection may be moved between queue managers. */
struct tagMQBNO {
    MQCHAR4 StrucId;
    MQLONG Version;
    MQLONG ApplType;
    MQLONG Timeout;
    MQLONG Options;
};

#define MQBNO_DEFAULT {MQBNO_STRUC_ID_ARRAY}, 1, 0, MQBNO_TIMEOUT_AS_DEFAULT, 0

#endif
